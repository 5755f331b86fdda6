"""SIGKILL at random points under traffic. NDFC_SEED picks other points."""

import os
import random
import time

import pytest
from mixed_traffic import CONFIG, MixedTraffic
from traffic import STREAMS

# The long form is in parts, so that it uses every core.
PARTS, KILLS = (4, 500) if os.environ.get("NDFC_LONG") else (1, 20)
SEED = int(os.environ.get("NDFC_SEED", "1"))


@pytest.mark.parametrize("seed", range(SEED, SEED + PARTS))
def test_kills_lose_nothing_and_repeat_nothing(start_host, model, tmp_path, seed):
    dice = random.Random(seed)
    traffic = MixedTraffic(model, tmp_path, seed)
    host = start_host(CONFIG, defaults=True, env=traffic.env)
    for kill in range(KILLS):
        if kill % 8 == 7:  # while it starts, or takes up what the last one left
            time.sleep(dice.uniform(0, 0.4))
            host.kill()
        else:
            with traffic.flowing(host):
                traffic.wait_requests(dice.randint(1, 24))
                traffic.start_jobs(host)
                time.sleep(dice.uniform(0, 0.02))
                host.kill()
            assert not traffic.refusal
        host.start(wait=kill % 8 != 6 or kill == KILLS - 1)

    totals = traffic.audit(host)
    print(f"totals after {KILLS} kills: {dict(totals)}")
    work = ("tool_runs", "commands", "pictures_out", "files_in", "edits", "index_blocks", "refused")
    assert all(totals[kind] for kind in work)
    # A kill cuts off at most one command, and one reply in each conversation.
    assert totals["commands_in_doubt"] <= KILLS
    assert totals["unknown"] <= KILLS * len(STREAMS)
