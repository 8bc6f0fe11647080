"""From the measures of each group to one record."""

from typing import Any

import numpy as np

from fnexpand.records import Record
from fnexpand.research.frame_space.measures import GroupedPoints, Measures

_EXTREMES = 5


def by_group(points: GroupedPoints, measures: Measures) -> list[Record]:
    columns = (points.groups, points.sizes, measures.silhouettes, measures.add, measures.cdd)
    return [
        {
            "name": name,
            "sentences": int(size),
            "silhouette": rounded(silhouette),
            "add": rounded(add),
            "cdd": rounded(cdd),
        }
        for name, size, silhouette, add, cdd in zip(*columns, strict=True)
    ]


def summarise(points: GroupedPoints, measures: Measures) -> Record:
    """The silhouette is the mean over all points. The diameters are means over the groups."""
    groups = [group for group in by_group(points, measures) if group["add"] is not None]
    groups.sort(key=lambda group: group["add"])
    return {
        "silhouette": rounded(np.average(measures.silhouettes, weights=points.sizes)),
        "add": rounded(np.nanmean(measures.add)) if groups else None,
        "cdd": rounded(np.nanmean(measures.cdd)) if groups else None,
        "groups": len(points.groups),
        "points": int(points.sizes.sum()),
        "tightest": groups[:_EXTREMES],
        "loosest": groups[::-1][:_EXTREMES],
    }


def rounded(value: Any) -> float | None:
    return None if np.isnan(value) else round(float(value), 4)
