"""SIGKILL at random points under traffic. NDFC_SEED picks other points."""

import os
import random
import time

import job_witness
from traffic import CONFIG, Traffic

KILLS = 500 if os.environ.get("NDFC_LONG") else 24
SEED = int(os.environ.get("NDFC_SEED", "1"))


def test_kills_lose_nothing_and_repeat_nothing(start_host, model, tmp_path):
    dice = random.Random(SEED)
    traffic = Traffic(model, tmp_path, SEED)
    host = start_host(CONFIG + job_witness.CONFIG, defaults=True, env=traffic.env)
    chains = []
    for kill in range(KILLS):
        if kill % 8 == 7:  # while it starts, or takes up what the last one left
            time.sleep(dice.uniform(0, 0.4))
            host.kill()
        else:
            with traffic.flowing(host):
                traffic.wait_requests(dice.randint(1, 24))
                chains.append(job_witness.start_chain(host, kill))
                time.sleep(dice.uniform(0, 0.02))
                host.kill()
            assert not traffic.refusal
        host.start(wait=kill % 8 != 6 or kill == KILLS - 1)

    job_witness.audit(host, chains)
    totals = traffic.audit(host)
    print(f"totals after {KILLS} kills: {dict(totals)}")
    assert totals["tool_runs"] > 0 and totals["pictures"] > 0
    assert totals["commands"] > totals["commands_in_doubt"]
    assert totals["unknown"] < totals["replies"] / 2
