from ipaddress import ip_address

from starlette.types import Scope


def address_of(scope: Scope, end: str) -> str:
    """The IP address of the `client` or the `server`, as Kubernetes writes it."""
    address = ip_address(scope[end][0])
    return str(getattr(address, "ipv4_mapped", None) or address)
