"""Rendering a page as one HTML file that holds its data, its code and its chart library."""

from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup


def render_page(template: str, **content: Any) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("tweetclf.reports", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    templates.filters |= {"number": "{:,}".format, "share": "{:.1%}".format}
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    return templates.get_template(template).render(plotly=Markup(plotly), **content)
