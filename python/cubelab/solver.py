"""Exact solvers, the ready learned ones, and searches on a model or a function of your own."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cubelab import _native
from cubelab._settings import Metric, Puzzle, StrPath, given
from cubelab.cubes import Cubes, moves
from cubelab.regressor import Regressor


@dataclass(frozen=True)
class Answer:
    """A solver's answer for one cube. A solution has been replayed before it is given."""

    status: Literal["solved", "not-found"]
    solution: str | None
    htm: int | None
    qtm: int | None
    seconds: float
    nodes: int
    lower_bound: int | None = None
    """A length, in the solver's metric, that no solution can be below."""
    end_table: int | None = None
    """The depth of the table that ended a learned search."""
    alternatives: list[str] = field(default_factory=list)
    stages: list[dict[str, Any]] = field(default_factory=list)

    @property
    def solved(self) -> bool:
        """Whether a solution was found."""
        return self.status == "solved"


@dataclass(frozen=True)
class Heuristic:
    """A function that estimates how far a batch of states is from solved. Lower is nearer.

    It returns N numbers. With `scores="moves"` it returns (N, moves) instead: an estimate for each
    state's children, in the order of `cubelab.moves(puzzle, metric)`.
    """

    function: Callable[[Cubes], ArrayLike]
    scores: Literal["state", "moves"] = "state"
    batch_size: int = 16_384
    """About the most states in one call."""

    def __post_init__(self) -> None:
        if self.scores not in ("state", "moves") or self.batch_size < 1:
            raise ValueError("scores must be 'state' or 'moves', and batch_size at least 1")

    def _guide(
        self, puzzle: Puzzle, metric: Metric
    ) -> tuple[Callable[[NDArray[np.uint8]], NDArray[np.float32]], bool, int]:
        columns = len(moves(puzzle, metric)) if self.scores == "moves" else 1

        def estimate(places: NDArray[np.uint8]) -> NDArray[np.float32]:
            values = np.asarray(self.function(Cubes(places, puzzle, metric)), np.float32)
            wanted = (len(places), columns) if columns > 1 else (len(places),)
            if values.shape not in (wanted, (len(places), columns)):
                raise ValueError(f"the heuristic returned the shape {values.shape}, not {wanted}")
            return values.ravel()

        return estimate, self.scores == "moves", self.batch_size


class Solver:
    """A solver with its tables ready. The options are those of `cubelab solve`.

    `model` is a `Regressor` fitted on cubes, a model file, a `Heuristic`, or just its function.
    `time` is in seconds, or text such as "10ms".
    """

    def __init__(
        self,
        name: str | None = None,
        *,
        model: Regressor | StrPath | Heuristic | Callable[[Cubes], ArrayLike] | None = None,
        puzzle: Puzzle | None = None,
        metric: Metric | None = None,
        max_length: int | None = None,
        time: float | str | None = None,
        nodes: int | float | None = None,
        tables: Literal["small", "large"] | None = None,
        solutions: int | None = None,
        width: int | None = None,
        end_table: int | None = None,
        both_ends: bool | None = None,
        weight: float | None = None,
        seed: int = _native.DEFAULT_SEED,
    ) -> None:
        if isinstance(model, str | os.PathLike):
            model = Regressor.load(model)
        elif callable(model):
            model = Heuristic(model)
        guide: Any = None
        if isinstance(model, Heuristic):
            metric = metric or "qtm"
            guide = model._guide(puzzle or "3x3", metric)
        elif isinstance(model, Regressor):
            guide = model._fitted()
        elif model is not None:
            raise TypeError("model must be a Regressor, a path, or a function from Cubes to estimates")
        request = given(
            solver=name,
            puzzle=puzzle,
            metric=metric,
            max_length=max_length,
            time=time,
            nodes=nodes,
            tables=tables,
            solutions=solutions,
            width=width,
            end_table=end_table,
            both_ends=both_ends,
            weight=weight,
        )
        self._native = _native.Solver(request, guide, seed)
        self.name, self.puzzle, self.metric = self._native.about()

    def solve(self, cube: Cubes | str) -> Answer:
        """Solve one cube, given as a scramble, as stickers or as a batch of one."""
        if isinstance(cube, Cubes) and len(cube) != 1:
            raise ValueError(f"solve takes one cube, not {len(cube)}; use solve_all")
        return self.solve_all(cube)[0]

    def solve_all(self, cubes: Cubes | Iterable[str]) -> list[Answer]:
        """Solve many cubes, and give the answers in order."""
        if not isinstance(cubes, Cubes):
            cubes = Cubes.read(cubes, self.puzzle)
        if cubes.puzzle != self.puzzle:
            raise ValueError(f"the solver is for the {self.puzzle}, not the {cubes.puzzle}")
        return [Answer(*fields) for fields in self._native.solve(cubes.places)]

    def __repr__(self) -> str:
        return f"<Solver {self.name}: {self.puzzle}, {self.metric}>"
