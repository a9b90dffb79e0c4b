"""Answers the operator's polls, and takes its orders."""

from collections.abc import Callable

from fastapi import Request, Response

from modelyard.wire.base import SENDER_HEADER
from modelyard_common.launch import Trust
from modelyard_common.standby import Order, order_audience
from modelyard_serving.server.addresses import address_of
from modelyard_serving.server.metrics_port import report_response
from modelyard_serving.server.senders import Senders
from modelyard_serving.server.standby.turns import Turns


class Orders:
    def __init__(self, turns: Turns, trust: Callable[[], Trust | None]) -> None:
        self._turns, self._trust, self._senders = turns, trust, Senders()

    def _is_from_operator(self, request: Request) -> bool:
        if not (trust := self._trust()):
            return False
        audience = order_audience(trust.namespace, address_of(request.scope, "server"), self._turns.process)
        return self._senders.is_proven(trust, request.headers.get(SENDER_HEADER, ""), audience)

    async def answer(self, request: Request) -> Response:
        if request.method == "POST":
            if not self._is_from_operator(request):
                return Response(status_code=403)
            self._turns.obey(Order.model_validate_json(await request.body()))
        return report_response(await self._turns.report(request.query_params.get("known", "")))
