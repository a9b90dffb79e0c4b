"""The autoscaler's rules, on a made-up clock."""

from modelyard.resources.model_deployment import Autoscaling
from modelyard_operator.scaling.policy import START_SECONDS, Policy, Sample

RULES = Autoscaling(min_replicas=0, max_replicas=5, target_concurrency=10, idle_seconds=60)
IDLE = Sample(ready_pods=1)


def changes(replicas, *stretches):
    """Takes seconds and the sample that holds for them. Gives each new count with its time."""
    policy, now, found = Policy(replicas, 0), 0, []
    for seconds, sample in stretches:
        for _ in range(seconds // 2):
            now += 2
            if (decided := policy.decide(RULES, sample, now)) != replicas:
                found.append((now, replicas := decided))
    return found


def test_it_rises_within_seconds_up_to_the_limit_and_falls_after_the_idle_time():
    busy, light = Sample(requests=200, ready_pods=1), Sample(requests=15, ready_pods=5)
    assert changes(1, (10, IDLE), (10, busy), (100, light), (100, IDLE)) == [
        (12, 5),
        (86, 2),
        (182, 1),
        (186, 0),
    ]


def test_a_load_that_comes_and_goes_within_the_idle_time_changes_nothing():
    assert changes(3, *[(10, Sample(requests=30, ready_pods=3)), (30, IDLE)] * 5) == []


def test_requests_that_fall_between_samples_keep_it_awake():
    assert changes(1, *[(50, IDLE), (2, Sample(served=True, ready_pods=1))] * 5) == []


def test_after_a_restart_no_traffic_counts_as_idle():
    assert changes(4, (100, IDLE)) == [(60, 0)]


def test_the_idle_time_starts_when_a_pod_is_ready():
    assert changes(1, (600, Sample()), (100, IDLE)) == [(660, 0)]


def test_a_pod_that_cannot_start_is_given_up_unless_someone_waits():
    assert changes(1, (100, Sample(has_failed=True))) == [(60, 0)]
    assert changes(1, (2000, Sample())) == [(START_SECONDS + 60, 0)]
    assert changes(1, (2000, Sample(load_seconds=600))) == [(START_SECONDS + 660, 0)]
    assert changes(1, (2000, Sample(requests=1))) == []


def test_a_pod_that_does_not_answer_is_not_taken_for_idle():
    assert changes(2, (600, Sample(ready_pods=2, complete=False))) == []
