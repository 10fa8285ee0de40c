"""Hypothesizer, Coder, Critic, Decomposer and Verifier, as a state machine."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from arcfast.solver.candidate import Candidate, by_merit
from arcfast.solver.context import Context
from arcfast.solver.ranking import Conclusion, reason_for
from arcfast.solver.roles import Agents, Roles

_HOPELESS = 2  # programs for a rule, after which it is given up if no example was ever right
_REPEATS = 3  # of one wrong output, after which a rule is given up


class State(Enum):
    NEXT_RULE = auto()
    HYPOTHESIZER = auto()
    CODER = auto()
    CRITIC = auto()
    DECOMPOSER = auto()
    VERIFIER = auto()
    DONE = auto()


_COSTS_A_CYCLE = {State.HYPOTHESIZER, State.CODER, State.CRITIC}


def run(context: Context, roles: Roles, start: Sequence[Candidate]) -> Conclusion:
    if any(candidate.complete for candidate in start):
        return Conclusion.of(True)
    assert roles.models is not None, "the settings have checked"
    settings = context.settings.agents
    cycles = (
        settings.ensemble_cycles if context.settings.strategy == "ensemble" else settings.cycles
    )
    machine, state = _Machine(context, roles.models.agents(context), start), State.HYPOTHESIZER
    while state is not State.DONE and (cycles or state not in _COSTS_A_CYCLE):
        cycles -= state in _COSTS_A_CYCLE
        if context.budget.stopped:
            break
        if not cycles and state in (State.CRITIC, State.HYPOTHESIZER, State.DECOMPOSER):
            break  # no Coder could follow, so the call would be wasted
        state = machine.act(state)
    # The latest fit leads, since it is the repair that the Verifier asked for.
    return Conclusion(
        reason_for(bool(machine.fits)), machine.fits[::-1], "the Verifier preferred it"
    )


@dataclass
class _RuleWork:
    """The work on one hypothesis."""

    rule: str = ""
    programs: list[Candidate] = field(default_factory=list)
    requests: int = 0  # calls of the Coder, with or without a program
    stalls: int = 0  # programs in a row with no more exact examples than the one before
    advice: str = ""
    repeated: bool = False  # whether the last program had been tried before
    decomposed: bool = False


class _Machine:
    """Each state's method does its work and returns the next state."""

    def __init__(self, context: Context, agents: Agents, start: Sequence[Candidate]) -> None:
        self._context, self._settings = context, context.settings.agents
        self._agents = agents
        self._near_miss = by_merit(start)[:1]
        self._waiting: list[str] = []
        self._dropped: list[str] = []
        self._work = _RuleWork()
        self._tried: list[Candidate] = []
        self.fits: list[Candidate] = []

    def act(self, state: State) -> State:
        return {
            State.NEXT_RULE: self._next_rule,
            State.HYPOTHESIZER: self._hypothesize,
            State.CODER: self._code,
            State.CRITIC: self._criticize,
            State.DECOMPOSER: self._decompose,
            State.VERIFIER: self._verify,
        }[state]()

    def _next_rule(self) -> State:
        if self._work.rule:
            self._dropped.append(self._work.rule)
        if not self._waiting:
            return State.HYPOTHESIZER
        self._work = _RuleWork(self._waiting.pop(0))
        return State.CODER

    def _hypothesize(self) -> State:
        rule, *self._waiting = self._agents.hypothesize(self._dropped, self._work.advice) or [""]
        self._work = _RuleWork(rule)
        return State.CODER

    def _code(self) -> State:
        work = self._work
        earlier = work.programs or self._near_miss
        draft = self._agents.code(
            work.rule, earlier, work.advice, work.requests, repeated=work.repeated
        )
        work.requests += 1
        if draft is None:
            return State.NEXT_RULE
        [candidate] = self._context.evaluate([draft])
        work.repeated = candidate in self._tried
        if work.repeated:
            return State.CODER
        stalled = work.programs and candidate.exact_pairs <= work.programs[-1].exact_pairs
        work.stalls = work.stalls + 1 if stalled else 0
        work.programs.append(candidate)
        self._tried.append(candidate)
        return self._after(candidate)

    def _after(self, candidate: Candidate) -> State:
        """Where a new program leads: the first case that holds."""
        work = self._work
        if candidate.complete:
            self.fits.append(candidate)
            return State.VERIFIER if len(self.fits) <= self._settings.rejections else State.DONE
        if candidate.fits:  # its error on a test input says all that a Critic could
            return State.CODER
        if work.requests >= _HOPELESS and not any(tried.exact_pairs for tried in self._tried):
            return State.NEXT_RULE
        if work.stalls >= self._settings.patience:
            return State.NEXT_RULE if work.decomposed else State.DECOMPOSER
        return State.NEXT_RULE if _repeats_a_mistake(work.programs) else State.CRITIC

    def _criticize(self) -> State:
        work = self._work
        verdict, work.advice = self._agents.criticize(work.rule, work.programs[-1])
        return State.CODER if verdict == "repair" else State.NEXT_RULE

    def _decompose(self) -> State:
        work = self._work
        work.rule = self._agents.decompose(work.rule, by_merit(work.programs)[0])
        work.decomposed, work.stalls, work.advice = True, 0, ""
        return State.CODER

    def _verify(self) -> State:
        verdict = self._agents.verify(self.fits[-1])
        if verdict is None or verdict.word == "accept":
            return State.DONE
        self._work.advice = verdict.reasons
        return State.CODER


def _repeats_a_mistake(programs: Sequence[Candidate]) -> bool:
    """Whether the last few give one and the same wrong output for the first example."""
    if len(programs) < _REPEATS or programs[-1].pair_accuracy[0] == 1:
        return False
    first, *others = (program.outputs[0] for program in programs[-_REPEATS:])
    return all(np.array_equal(np.asarray(first), np.asarray(other)) for other in others)
