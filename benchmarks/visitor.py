"""A visitor without a browser: it speaks Streamlit's WebSocket protocol to a server on the loopback address."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from parity_lab.loading import links
from parity_lab.study.study import Study

_PATIENCE = 120


class Redraw(NamedTuple):
    """The seconds that the server took to send each stage of a redrawn page."""

    first: float
    """The careers chart."""
    meetings: float
    """The meetings' chart."""
    last: float
    """The whole page."""


class Visitor:
    """A scripted visitor who opens Compare with three scenarios, and moves the last one's hiring lever."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._query, self._lever = socket, "", ""
        self._box = self._box_fragment = ""
        self.saw_waiting, self.received = False, 0

    async def open(self, study: Study | None = None) -> Redraw:
        self._query = f"s={links.encode(study)}" if study else ""
        return await self._rerun(BackMsg())

    async def move_lever(self, percent: int) -> Redraw:
        request = BackMsg()
        request.rerun_script.widget_states.widgets.add(id=self._lever).double_array_value.data.append(percent)
        return await self._rerun(request)

    async def search(self, asked: str) -> float:
        """Type into the search box, and return the seconds until its matches have come."""
        request = BackMsg()
        request.rerun_script.widget_states.widgets.add(id=self._box, string_value=asked)
        request.rerun_script.fragment_id = self._box_fragment
        return (await self._rerun(request)).last

    async def _rerun(self, request: BackMsg) -> Redraw:
        request.rerun_script.query_string = self._query
        start, charts = time.perf_counter(), []
        await self._socket.send(request.SerializeToString())
        async with asyncio.timeout(_PATIENCE):
            while not _ends_page(message := await self._next()):
                element = message.delta.new_element
                self.saw_waiting |= element.progress.text.startswith("Waiting")
                if element.plotly_chart.spec:
                    charts.append(time.perf_counter() - start)
                if "equality_policy" in element.slider.id:
                    self._lever = element.slider.id
                if element.text_input.id.endswith("-employer"):
                    self._box, self._box_fragment = element.text_input.id, message.delta.fragment_id
                if message.HasField("page_info_changed"):
                    self._query = message.page_info_changed.query_string
        last = time.perf_counter() - start
        return Redraw(min(charts, default=last), max(charts, default=last), last)

    async def _next(self) -> ForwardMsg:
        while isinstance(data := await self._socket.recv(), str):  # the copy that a tab would store
            pass
        self.received += len(data)
        message: ForwardMsg = ForwardMsg.FromString(data)
        return message


def _ends_page(message: ForwardMsg) -> bool:
    return message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN


@asynccontextmanager
async def visitor(port: int) -> AsyncIterator[Visitor]:
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    async with connect(address, subprotocols=[Subprotocol("streamlit")], max_size=None, proxy=None) as socket:
        await socket.send(json.dumps({"site": f"http://127.0.0.1:{port}/", "work": "", "stores": True}))
        yield Visitor(socket)
