import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib import import_module

import click

from modelyard import ModelyardError, connect
from modelyard.cli import options
from modelyard.cli.output import for_program, note
from modelyard.clients import Chunk, TextClient
from modelyard.errors import AuthenticationError
from modelyard.resources.schema import Json
from modelyard.terminal import printable

CLEAR, LEAVE = "/clear", "/exit"


def _answer(client: TextClient, messages: list[Json], fields: Json) -> Chunk:
    chunks: list[Chunk] = []
    with closing(client.complete(messages, **fields)) as stream:
        for chunk in stream:
            if not options.given("output"):
                if chunk.thinking:
                    click.secho(printable(chunk.thinking), dim=True, nl=False, err=True)
                elif chunks and chunks[-1].thinking:
                    note("\n")
                click.echo(printable(chunk.content), nl=False)
            chunks.append(chunk)
    reply = Chunk.join(chunks)
    usage = reply.usage and reply.usage.model_dump()
    if not for_program(reply.message | {"finish_reason": reply.finish_reason, "usage": usage}):
        click.echo()
    if reply.truncated_prompt_tokens:
        note(f"The conversation is too long: its first {reply.truncated_prompt_tokens} tokens were left out.")
    if reply.finish_reason == "length":
        note("The reply ends here at the token limit.")
    return reply


def _typed() -> Iterator[str]:
    # Gives input() its history and editing keys.
    with suppress(ImportError):
        import_module("readline")
    note(f"{CLEAR} forgets the conversation, Ctrl-C stops a reply, and {LEAVE} or Ctrl-D leaves.")
    with suppress(EOFError, KeyboardInterrupt):
        yield from iter(lambda: input("> ").strip(), LEAVE)
        return
    click.echo()


def _converse(client: TextClient, start: list[Json], fields: Json) -> None:
    history = list(start)
    for line in filter(None, _typed()):
        if line == CLEAR:
            history = list(start)
            continue
        question = {"role": "user", "content": line}
        try:
            history += [question, _answer(client, [*history, question], fields).message]
        except KeyboardInterrupt:
            click.echo()
        except AuthenticationError:
            raise
        except ModelyardError as error:
            note(f"Error: {error}")


@click.command()
@options.name_argument
@click.argument("prompt", nargs=-1)
@click.option("--system", help="A system message.")
@click.option("--temperature", type=click.FloatRange(0), help="0 always takes the likeliest token.")
@click.option("--max-tokens", type=click.IntRange(1), help="The most tokens of a reply.")
@click.option("--adapter", help="One of the deployment's adapters.")
@options.api_key_option
@options.cluster_options
@options.output_option
def chat(
    name: str,
    prompt: tuple[str, ...],
    system: str | None,
    max_tokens: int | None,
    api_key: str | None,
    **fields: object,
) -> None:
    """Talks to a text model.

    NAME is a ModelDeployment's or a ModelRoute's, or a URL such as that of modelyard run. With a PROMPT, or
    text on standard input, it answers once.
    """
    if ":" in name:
        client = connect(name, TextClient, api_key=api_key)
    else:
        client = options.open_cluster().served(name).client(TextClient, api_key=api_key)
    start = [{"role": "system", "content": system}] if system else []
    fields["max_new_tokens"] = max_tokens
    if not prompt and sys.stdin.isatty():
        # With `truncate`, a conversation that outgrows the context continues, and a note says so.
        _converse(client, start, fields | {"truncate": True})
        return
    text = " ".join(prompt) or sys.stdin.buffer.read().decode("utf-8-sig", "replace").strip()
    if not text:
        raise click.UsageError("Give a PROMPT, or text on standard input.")
    _answer(client, [*start, {"role": "user", "content": text}], fields)
