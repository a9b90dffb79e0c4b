"""SeaweedFS, a real S3 server."""

import json
from contextlib import contextmanager, suppress
from pathlib import Path

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.session import Session

from hack.processes import eventually, free_port, running
from tests.support.machine import ROOT, install

KEY = {"AWS_ACCESS_KEY_ID": "reader", "AWS_SECRET_ACCESS_KEY": "a/secret+key"}
PART_BYTES = 5 * 2**20


@contextmanager
def s3_server(folder, host="127.0.0.1"):
    """Gives a client. Anyone may read the bucket `open`, and only KEY the bucket `models`."""
    install("s3")
    key = {"accessKey": KEY["AWS_ACCESS_KEY_ID"], "secretKey": KEY["AWS_SECRET_ACCESS_KEY"]}
    identities = [
        {"name": "reader", "credentials": [key], "actions": ["Admin", "Read", "Write", "List"]},
        {"name": "anonymous", "actions": ["Read:open", "List:open"]},
    ]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    ports = {
        f"{part}.port{kind}": free_port()
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    flags = {
        **ports,
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "dir": folder,
        "master.telemetry": "false",
        "s3": "true",
        "s3.ip.bind": host,
        "s3.config": folder / "s3.json",
        "s3.port.iceberg": 0,
        "master.volumeSizeLimitMB": 64,
        "volume.max": 100,
        "volume.minFreeSpace": "0",
        "master.raftHashicorp": "true",
    }
    command = [ROOT / ".sandbox/s3/bin/weed", f"-logdir={folder}", "server"]
    with running(command + [f"-{name}={value}" for name, value in flags.items()], folder / "log"):
        client = Session().create_client(
            "s3",
            "us-east-1",
            endpoint_url=f"http://{host}:{ports['s3.port']}",
            config=Config(retries={"total_max_attempts": 1}, request_checksum_calculation="when_required"),
            **{name.lower(): value for name, value in KEY.items()},
        )

        def created(bucket):
            with suppress(BotoCoreError, ClientError):
                return client.create_bucket(Bucket=bucket)

        eventually(lambda: created("models"), 60)
        created("open")
        yield client
    for port in ports.values():
        for socket in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
            socket.unlink()


def upload(client, folder, bucket, prefix):
    """Large files go up in parts, as the AWS command line sends them."""
    for file in folder.iterdir():
        where, content = {"Bucket": bucket, "Key": prefix + file.name}, file.read_bytes()
        if len(content) <= PART_BYTES:
            client.put_object(**where, Body=content)
            continue
        where["UploadId"], parts = client.create_multipart_upload(**where)["UploadId"], []
        for number, start in enumerate(range(0, len(content), PART_BYTES), 1):
            sent = client.upload_part(**where, PartNumber=number, Body=content[start : start + PART_BYTES])
            parts.append({"PartNumber": number, "ETag": sent["ETag"]})
        client.complete_multipart_upload(**where, MultipartUpload={"Parts": parts})
