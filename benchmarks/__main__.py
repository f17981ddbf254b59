"""Run the workloads, and print a Markdown table."""

import platform
import sys
from os import cpu_count
from random import Random

import click

from benchmarks.measure import Measurement, measure
from benchmarks.workloads import WORKLOADS, Workload


def _milliseconds(result: Measurement) -> str:
    if result.failure:
        return f"over {1000 * result.seconds:,.0f}" if result.seconds else result.failure
    return f"{1000 * result.seconds:,.{2 if result.seconds < 0.01 else 0}f} ({result.megabytes:.0f} MB)"


def _row(workload: Workload, seed: int, limit: float) -> tuple[list[str], bool]:
    """The table's cells, and whether every answer agreed with ours."""
    job = workload.build(Random(seed))
    ours = measure("ours", job, limit)
    peers = {peer: measure(peer, job, limit) for peer in workload.peers}
    differing = [peer for peer, result in peers.items() if not result.failure and result.residues != ours.residues]
    fastest = min((result for result in peers.values() if result.seconds), default=None)
    ratio = "none"
    if fastest and not ours.failure:
        times = fastest.seconds / ours.seconds
        ratio = f"{'over ' * bool(fastest.failure)}{times:,.{1 if times < 20 else 0}f}×"
        ratio += " (missed)" * (times < workload.target and not fastest.failure)
    listed = "; ".join(
        f"{peer} {_milliseconds(result)}{' DIFFERS' * (peer in differing)}" for peer, result in peers.items()
    )
    return [
        workload.name,
        _milliseconds(ours),
        listed,
        ratio,
        f"{workload.target:g}×",
    ], not differing and not ours.failure


@click.command()
@click.option("--seed", default=0, help="Seed for the random chains.")
@click.option("--limit", default=30.0, help="Seconds that one solver may take on one workload.")
@click.option("--only", default="", help="Run only the workloads whose names contain this.")
def main(seed: int, limit: float, only: str) -> None:
    """Time exactmc beside its peers. Exits with 1 if an answer differs."""
    click.echo(f"Seed {seed}; Python {platform.python_version()} on {platform.machine()}, {cpu_count()} cores.\n")
    click.echo("| workload | exactmc, ms | peers, ms | fastest peer / exactmc | target |\n|---|---|---|---|---|")
    agreed = True
    for workload in WORKLOADS:
        if only in workload.name:
            cells, same = _row(workload, seed, limit)
            click.echo(f"| {' | '.join(cells)} |")
            agreed &= same
    sys.exit(not agreed)


if __name__ == "__main__":
    main()
