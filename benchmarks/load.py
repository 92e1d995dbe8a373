"""A crowd, against one server process that this starts on 127.0.0.1. It takes about ten minutes."""

import asyncio
import random
import statistics
import sys

import numpy as np
import psutil

from parity_lab.running import limits
from parity_lab.study.study import Study, opening_study

from . import watched_server
from .harness import Server, megabytes, serve
from .report import report
from .visitor import Visitor, visitor


def own_study(number: int) -> Study:
    """The default study with a last scenario that no other number shares."""
    study = opening_study()
    policy, objection, correction = (last := study.scenarios[-1]).interventions
    items = [policy, objection.but(allies=0.1 + number / 10_000), correction]
    return study.but(scenarios=[*study.scenarios[:-1], last.but(interventions=items)])


async def arrivals(server: Server) -> None:
    async def arrive(number: int) -> float:
        await asyncio.sleep(number / 5)
        async with visitor(server.port) as guest:
            return await guest.open()

    before = watched_server.state(server)["computed"]
    times = await asyncio.gather(*map(arrive, range(50)))
    report("50 visitors in 10 s: pages served", len(times), "", least=50)
    report("  slowest", max(times), "s")
    report("  results recomputed", watched_server.state(server)["computed"] - before, "", most=0)
    async with visitor(server.port) as guest:
        await guest.open()
        times = [await guest.move_lever(50 + n % 2) for n in range(41)]
    report("A cached rerun, server time", statistics.median(times), "s", most=0.1)


async def lever_crowd(server: Server, visitors: int, first: int, rounds: int = 6) -> float:
    """The 95th percentile of the response, as each visitor moves a lever to a new value every 10 s on average."""

    async def play(number: int) -> list[float]:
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

    return float(np.percentile(await asyncio.gather(*map(play, range(first, first + visitors))), 95))


async def crowds(server: Server) -> None:
    report("10 visitors moving levers: 95th percentile", await lever_crowd(server, 10, 1), "s", most=2)
    for visitors in (20, 30):
        report(f"{visitors} visitors", await lever_crowd(server, visitors, 10 * visitors), "s")


async def heavy(server: Server) -> None:
    async def hog(seed: int) -> None:
        study = opening_study().assuming(meetings_per_year=2200, seed=seed)
        limits.check(study, limits.APP)
        async with visitor(server.port) as guest:
            guests.append(guest)
            await guest.open(study)

    guests: list[Visitor] = []
    hogs = [asyncio.create_task(hog(seed)) for seed in range(4)]
    response = await lever_crowd(server, 10, 500, rounds=4)
    report("10 visitors beside 4 of the heaviest requests: 95th percentile", response, "s", most=2)
    report("  heavy requests still running", sum(not task.done() for task in hogs), "")
    report("  heavy requests told that they were waiting", sum(guest.saw_waiting for guest in guests), "", least=2)
    for task in hogs:
        task.cancel()
    await asyncio.gather(*hogs, return_exceptions=True)
    await asyncio.sleep(1)
    before = watched_server.state(server)["seconds"]
    await asyncio.sleep(3)
    report("  model time in 3 s, once they have left", watched_server.state(server)["seconds"] - before, "s", most=0)


async def memory(server: Server) -> None:
    """Few meetings keep this short. Results take the same room however many meetings they come from."""
    process = psutil.Process(server.process.pid)
    for number in range(1, 1001):
        async with visitor(server.port) as guest:
            await guest.open(own_study(number).assuming(meetings_per_year=5, seed=number // 50))
        if number % 250 == 0:
            report(f"Memory after {number:,} different studies", megabytes(process), "MB", most=1000)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (arrivals, crowds, heavy, memory)}
    with serve(watched_server.LAUNCHER, warm=True) as running:
        watched_server.state(running)
        for name in sys.argv[1:] or parts:
            asyncio.run(parts[name](running))
