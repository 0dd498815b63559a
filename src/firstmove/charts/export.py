"""Charts as Vega-Lite, SVG and PNG. Drawing them needs no browser and no network."""

from typing import Any, TypeAlias

import altair as alt

from firstmove.basics.text import CONTROL

Chart: TypeAlias = alt.Chart | alt.LayerChart | alt.FacetChart

WIDTH = 760
SHARPNESS = 2  # pixels of a PNG for each of the SVG's
_LOOK = {
    "background": "white",
    "font": "Liberation Sans, Arial, sans-serif",
    "view": {"stroke": None},
    "axis": {"gridColor": "#e6e6e6", "labelFontSize": 12, "titleFontSize": 12},
    "legend": {"labelFontSize": 12},
}


def go_faster() -> None:
    """Stop Altair checking charts and counting their rows, for the whole process."""
    alt.utils.schemapi.disable_debug_mode()
    alt.data_transformers.disable_max_rows()


def spec_of(chart: Chart) -> dict[str, Any]:
    """With its data. The tests check every chart against the schema, which is too slow for here."""
    spec: dict[str, Any] = chart.to_dict(validate=False)
    # A spoken label for each mark is slow to draw, and the table beside a chart serves better.
    spec["config"] = {"mark": {"aria": False}}
    return spec


def to_svg(spec: dict[str, Any], width: int = WIDTH) -> str:
    import vl_convert  # slow to import, and seldom needed

    size = {} if "facet" in spec else {"width": width}
    return vl_convert.vegalite_to_svg(
        _printable(spec | size | {"config": spec["config"] | _LOOK}), allowed_base_urls=[]
    )


def _printable(spec: Any) -> Any:
    """SVG has no way to write a control character, and a stored name may have one."""
    if isinstance(spec, dict):
        return {key: _printable(value) for key, value in spec.items()}
    if isinstance(spec, list | tuple):
        return list(map(_printable, spec))
    return CONTROL.sub(lambda it: ascii(it[0])[1:-1], spec) if isinstance(spec, str) else spec


def to_png(svg: str) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(svg, scale=SHARPNESS)
