"""Streams an answer from a deployment, with the standard library alone.

python stream_chat.py http://chat.default.svc "Why is the sky blue?"
"""

import json
import sys
from urllib.request import Request, urlopen

url, question = sys.argv[1:]
body = {"messages": [{"role": "user", "content": question}], "max_new_tokens": 100, "temperature": 0}
request = Request(f"{url}/complete", json.dumps(body).encode(), {"Content-Type": "application/json"})
with urlopen(request, timeout=120) as response:
    for line in map(json.loads, response):
        if "error" in line:
            sys.exit(line["error"]["message"])
        print(line["content"], end="", flush=True)
        if line["finish_reason"]:
            print(f"\n[{line['usage']['completion_tokens']} tokens, finish_reason: {line['finish_reason']}]")
            break
    else:
        sys.exit("the stream broke off")
