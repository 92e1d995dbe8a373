"""A visitor without a browser: it speaks Streamlit's WebSocket protocol to a server on the loopback address."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from parity_lab.study import links
from parity_lab.study.study import Study

_PATIENCE = 120


class Visitor:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._query, self._lever = socket, "", ""
        self.saw_waiting = False

    async def open(self, study: Study | None = None) -> float:
        self._query = f"s={links.encode(study)}" if study else ""
        return await self._rerun(None)

    async def move_lever(self, percent: int) -> float:
        return await self._rerun(percent)

    async def _rerun(self, percent: int | None) -> float:
        """Seconds until the server has sent the whole page."""
        request, cards = BackMsg(), False
        request.rerun_script.query_string = self._query
        if percent is not None:
            request.rerun_script.widget_states.widgets.add(id=self._lever).double_array_value.data.append(percent)
        start = time.perf_counter()
        await self._socket.send(request.SerializeToString())
        async with asyncio.timeout(_PATIENCE):
            while True:
                message = ForwardMsg.FromString(await self._socket.recv(decode=False))
                element = message.delta.new_element
                cards |= 'class="pl-cards' in element.html.body and (
                    not percent or f"{percent}% women" in element.html.body
                )
                self.saw_waiting |= element.progress.text.startswith("Waiting")
                if element.slider.id.endswith("EqualityPolicy-0-share"):
                    self._lever = element.slider.id
                if message.HasField("page_info_changed"):
                    self._query = message.page_info_changed.query_string
                if message.HasField("script_finished"):
                    if not cards:
                        raise RuntimeError("The page came without the expected cards.")
                    return time.perf_counter() - start


@asynccontextmanager
async def visitor(port: int) -> AsyncIterator[Visitor]:
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    async with connect(address, subprotocols=[Subprotocol("streamlit")], max_size=None, proxy=None) as socket:
        yield Visitor(socket)
