import psutil

from parity_lab.engine.years import batches, run_future, run_history
from parity_lab.running.workers import Workers
from tests.helpers import same, study_of


def test_a_worker_gives_the_same_result_and_a_lost_one_leaves_the_work_to_the_caller():
    study = study_of("tech_company", years=3, replicates=5)
    (batch,) = batches(study)
    job = (batch, study.schedule([]), run_history(batch, int), int)
    workers, others = Workers(), set(psutil.Process().children())
    assert workers.run(*job) is None
    workers.start(1)
    try:
        assert same(workers.run(*job), run_future(*job))
        (worker,) = (p for p in set(psutil.Process().children()) - others if "spawn_main" in " ".join(p.cmdline()))
        worker.kill()
        assert workers.run(*job) is None
    finally:
        workers.stop()
