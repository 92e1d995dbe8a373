"""A load test: many visitors at once, against one server process that this starts on 127.0.0.1.

Each part takes about a minute. Name some to run only those: arrivals, search, links, crowd, heavy, memory, rush.
"""

import asyncio
import random
import statistics
import sys

import numpy as np
import psutil

from parity_lab.editing.edits import home_study
from parity_lab.loading.links import decode
from parity_lab.running import limits
from parity_lab.study.study import Study

from . import watched_server
from .harness import Server, megabytes, serve
from .report import report
from .visitor import Redraw, Visitor, visitor


def own_study(number: int) -> Study:
    """Return the default study with a last scenario that is unique to `number`, so that visitors do not share it."""
    study = home_study()
    policy, objection, correction = (last := study.scenarios[-1]).interventions
    items = [policy, objection.replace(allies=0.1 + number / 10_000), correction]
    return study.replace(scenarios=[*study.scenarios[:-1], last.replace(interventions=items)])


async def arrivals(server: Server) -> None:
    async def arrive(number: int) -> float:
        await asyncio.sleep(number / 5)
        async with visitor(server.port) as guest:
            return (await guest.open()).last

    before = watched_server.state(server)["computed"]
    times = await asyncio.gather(*map(arrive, range(50)))
    report("50 visitors in 10 s: pages served", len(times), "", least=50)
    report("  slowest", max(times), "s")
    report("  results recomputed", watched_server.state(server)["computed"] - before, "", most=0)
    async with visitor(server.port) as guest:
        await guest.open()
        moves = [await guest.move_lever(51 - n % 2) for n in range(41)]
    first, _, last = np.median(moves, axis=0)
    report("A cached rerun, server time: to the first chart", first, "s")
    report("  to the end, with the pause in which a browser draws that", last, "s", most=0.1)


async def search(server: Server) -> None:
    """Names typed a letter at a time, and then a lever on an employer against one on the default study."""
    names = ("tescos", "police kent", "rolls royce ltd", "bank", "the university of oxford", "nhs foundation trust")
    async with visitor(server.port) as guest, visitor(server.port) as other:
        await guest.open()
        before = guest.received
        times = [await guest.search(name[:length]) for name in names for length in range(1, len(name) + 1)]
        report("A search, server time: median", statistics.median(times), "s")
        report("  slowest", max(times), "s", most=0.1)
        report("  sent for each", (guest.received - before) / len(times) / 1000, "kB")
        await other.open(decode("tesco_stores_12141"))
        moves = [((await other.move_lever(n)).first, (await guest.move_lever(n)).first) for n in range(60, 75)]
    employer, default = map(statistics.median, zip(*moves, strict=True))
    report("A lever on an employer's returns, to the first chart", employer, "s")
    report("  ÷ one on the default study", employer / default, "×")


async def links(server: Server) -> None:
    """Studies that share no result, as each has its own seed."""

    async def follow_link(seed: int) -> Redraw:
        async with visitor(server.port) as guest:
            return await guest.open(home_study().assuming(seed=seed))

    report("One visitor opens a new link: the meetings", (await follow_link(1000)).meetings, "s")
    times = await asyncio.gather(*map(follow_link, range(1001, 1016)))
    report("15 open different links at once: the careers", max(t.first for t in times), "s", most=5)
    report("  the full figures", max(t.last for t in times), "s")


async def lever_crowd(server: Server, visitors: int, first: int, rounds: int = 4) -> Redraw:
    """The 95th percentile of the response, as each visitor moves a lever to a new value every 10 s on average."""

    async def play(number: int) -> list[Redraw]:
        luck, clock, times = random.Random(number), asyncio.get_running_loop().time, []
        await asyncio.sleep(luck.uniform(0, 10))
        async with visitor(server.port) as guest:
            due = clock()
            await guest.open(own_study(number))
            for move in range(rounds):
                due += luck.uniform(8, 12)
                await asyncio.sleep(due - clock())
                times.append(await guest.move_lever(51 + move))
        return times

    times = await asyncio.gather(*map(play, range(first, first + visitors)))
    return Redraw(*np.percentile(times, 95, axis=(0, 1)))


async def crowd(server: Server) -> None:
    slow = await lever_crowd(server, 30, 1)
    report("30 visitors, a lever every 10 s: first redraw, 95th percentile", slow.first, "s", most=1)
    report("  last redraw", slow.last, "s", most=3)
    report("  memory", megabytes(psutil.Process(server.process.pid)), "MB", most=1000)
    crowded = await lever_crowd(server, 100, 100)
    report("100 visitors: first redraw, 95th percentile", crowded.first, "s")
    report("  against 30 visitors", crowded.first / slow.first, "×", most=3)
    report("  last redraw", crowded.last, "s")


async def heavy(server: Server) -> None:
    async def hog(seed: int) -> None:
        study = home_study().assuming(meetings_per_year=2200, seed=seed)
        limits.check(study, limits.APP)
        async with visitor(server.port) as guest:
            guests.append(guest)
            await guest.open(study)

    guests: list[Visitor] = []
    hogs = [asyncio.create_task(hog(seed)) for seed in range(4)]
    slow = await lever_crowd(server, 10, 500, rounds=3)
    report("10 visitors beside 4 of the heaviest requests: first redraw", slow.first, "s", most=1)
    report("  last redraw", slow.last, "s", most=2)
    report("  heavy requests still running", sum(not task.done() for task in hogs), "")
    report("  heavy requests told that they were waiting", sum(guest.saw_waiting for guest in guests), "", least=2)
    for task in hogs:
        task.cancel()
    await asyncio.gather(*hogs, return_exceptions=True)
    await asyncio.sleep(1)
    before = worker_seconds(server)
    await asyncio.sleep(3)
    used = sum(seconds - before.get(worker, 0) for worker, seconds in worker_seconds(server).items())
    report("  the workers' time in 3 s, once they have left", used, "s", most=0)


def worker_seconds(server: Server) -> dict[int, float]:
    return {child.pid: child.cpu_times().user for child in psutil.Process(server.process.pid).children()}


async def memory(server: Server) -> None:
    """Few meetings keep this short. Results take the same room however many meetings they come from."""

    async def look(numbers: range) -> None:
        for number in numbers:
            async with visitor(server.port) as guest:
                await guest.open(own_study(number).assuming(meetings_per_year=2, seed=number // 5))

    for done in range(0, 240, 40):
        await asyncio.gather(look(range(done, done + 20)), look(range(done + 20, done + 40)))
        used = megabytes(psutil.Process(server.process.pid))
        report(f"Memory after {done + 40} different studies", used, "MB", most=1000)


async def rush(server: Server) -> None:
    """The worst case for memory: visitors who all hold different results at once, of the usual size and far larger."""

    async def look(seed: int, runs: int) -> None:
        async with visitor(server.port) as guest:
            await guest.open(home_study().assuming(meetings_per_year=1, history_years=1, replicates=runs, seed=seed))

    process = psutil.Process(server.process.pid)
    for visitors, runs in ((40, 100), (12, 1000)):
        looking, peak = asyncio.gather(*(look(2000 + number, runs) for number in range(visitors))), 0.0
        while not looking.done():
            peak = max(peak, megabytes(process))
            await asyncio.sleep(0.1)
        await looking
        report(f"Peak memory as {visitors} open different studies of {runs:,} runs at once", peak, "MB", most=1000)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (arrivals, search, links, crowd, heavy, memory, rush)}
    with serve(watched_server.LAUNCHER, warm=True) as running:
        watched_server.state(running)
        for name in sys.argv[1:] or parts:
            asyncio.run(parts[name](running))
