"""PARI/GP, timed by its own clock so that starting it and reading the input do not count."""

import shutil
import subprocess
from typing import Any, NamedTuple

from benchmarks.workloads import Chain, Job


class _Result(NamedTuple):
    own_seconds: float
    values: list[str]


def _assigned(name: str, rows: Chain, width: int) -> str:
    entries = (f"{name}[{i + 1},{j + 1}]={p};\n" for i, row in rows.items() for j, p in row.items())
    return f"{name}=matrix({len(rows)},{width});\n" + "".join(entries)


def _running(job: Job, set_up: str, expression: str) -> Any:
    if not shutil.which("gp"):
        raise FileNotFoundError("gp")
    script = (
        f"n={len(job.chain)};\n{_assigned('P', job.chain, len(job.chain))}{set_up}\n"
        f"t=getwalltime(); x=Mat({expression}); print(getwalltime()-t);\n"
        "for(i=1,matsize(x)[1],for(j=1,matsize(x)[2],print(x[i,j])))\n"
    )

    def solve() -> _Result:
        command = ["gp", "-q", "-f", "-s", "4000000000"]
        milliseconds, *values = subprocess.run(command, input=script, capture_output=True, text=True).stdout.split()
        return _Result(int(milliseconds) / 1000, values)

    return solve, lambda result: result.values


def stationary(job: Job) -> Any:
    return _running(job, "A=P~-1; A[1,]=vector(n,j,1); b=vectorv(n,i,i==1);", "matsolve(A,b)")


def hitting_time(job: Job) -> Any:
    stopped = "".join(f"P[{i + 1},]=vector(n); b[{i + 1}]=0;" for i in job.details["to"])
    return _running(job, f"b=vectorv(n,i,1); {stopped} A=1-P;", "matsolve(A,b)")


def fundamental_matrix(job: Job) -> Any:
    return _running(job, "A=1-P[1..n-1,1..n-1];", "A^-1")


def n_step(job: Job) -> Any:
    return _running(job, "", f"P^{job.details['steps']}")


def likelihood(job: Job) -> Any:
    set_up = _assigned("E", job.details["emissions"], 4) + f"y={[y + 1 for y in job.details['observed']]};\n"
    set_up += "M=vector(4,k,P*matdiagonal(E[,k]));"
    return _running(job, set_up, "E[1,y[1]]*vecsum(vecprod(vector(#y-1,t,M[y[t+1]]))[1,])")
