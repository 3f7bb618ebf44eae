"""The routes of `tweetclf serve`. No text is logged, nor sent back in an error."""

from contextlib import suppress
from importlib.resources import files
from typing import Any, TypeVar

from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, ValidationError
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect

from tweetclf import __version__
from tweetclf.errors import UserError
from tweetclf.inference.predictor import Predictor
from tweetclf.inference.serving import schemas
from tweetclf.inference.serving.batching import Batcher, Overloaded
from tweetclf.text.cleaning import check_lengths
from tweetclf.text.extras import join_extras

MOST_BYTES = 1_000_000
_FAULTS: dict[int | str, Any] = {
    status: {"model": schemas.Fault, "description": meaning}
    for status, meaning in {413: "Too large", 422: "Not valid", 503: "Overloaded"}.items()
}

Body = TypeVar("Body", bound=BaseModel)


def create_app(
    model: Predictor, batcher: Batcher, unsure: float | None, hosts: list[str]
) -> FastAPI:
    # FastAPI's own documentation pages would load scripts from another site.
    app = FastAPI(title="tweetclf", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)
    page = (files(__package__) / "page.html").read_text(encoding="utf-8")
    identity = model.folder.digest()

    def plain(inputs: list[str]) -> list[dict[str, Any]]:
        return _answers(model, inputs, unsure)

    def explained(inputs: list[str]) -> list[dict[str, Any]]:
        return [
            answer
            | {"explanation": {"label": why.label, "words": [w._asdict() for w in why.words]}}
            for answer, why in zip(plain(inputs), model.explanations(inputs), strict=True)
        ]

    async def answer(rows: list[Any], explain: bool) -> list[dict[str, Any]]:
        if len(rows) > (most := schemas.MOST_EXPLAINED if explain else schemas.MOST_TEXTS):
            raise HTTPException(
                413, f"Send at most {most:,} texts{' to explain' * explain} at once."
            )
        try:
            if explain:
                model.classifier("An explanation")
            return await batcher(explained if explain else plain, _inputs(model, rows), most // 4)
        except UserError as error:
            raise HTTPException(422, str(error)) from None
        except Overloaded:
            raise HTTPException(
                503, "The model is busy. Try again.", {"Retry-After": "1"}
            ) from None

    @app.post("/predict", **_documented(schemas.One, schemas.Answer))
    async def predict(request: Request) -> JSONResponse:
        """Answer one text."""
        body = await _read(request, schemas.One)
        return JSONResponse((await answer([body], body.explain))[0])

    @app.post("/predict/batch", **_documented(schemas.Many, schemas.Answers))
    async def predict_batch(request: Request) -> JSONResponse:
        """Answer several texts, in their order."""
        body = await _read(request, schemas.Many)
        return JSONResponse({"answers": await answer(body.texts, body.explain)})

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/model")
    async def information() -> dict[str, Any]:
        """A hash of the model's files, its task and labels, its extra columns, and the limits."""
        return {
            "id": identity,
            "task": model.task.kind,
            "labels": model.labels,
            "extra": model.columns.extra,
            "operating_point": model.operating_point and model.operating_point._asdict(),
            "limits": {
                "bytes": MOST_BYTES,
                "texts": schemas.MOST_TEXTS,
                "explained": schemas.MOST_EXPLAINED,
            },
            "tweetclf": __version__,
        }

    @app.get("/", include_in_schema=False)
    async def home() -> HTMLResponse:
        return HTMLResponse(page)

    return app


def _documented(body: type[BaseModel], answer: type[BaseModel]) -> dict[str, Any]:
    """The routes read their own bodies, so that one that is too large is never held whole."""
    schema = body.model_json_schema()
    for inner in schema.pop("$defs", {}).values():
        schema["properties"]["texts"]["items"]["anyOf"][-1] = inner
    request = {"required": True, "content": {"application/json": {"schema": schema}}}
    return {
        "response_model": answer,
        "responses": _FAULTS,
        "openapi_extra": {"requestBody": request},
    }


async def _read(request: Request, schema: type[Body]) -> Body:
    content, size = b"", int(request.headers.get("content-length", 0))
    if size <= MOST_BYTES:
        with suppress(ClientDisconnect):  # What has come is then refused as broken JSON.
            async for part in request.stream():
                if (size := len(content := content + part)) > MOST_BYTES:
                    break
    if size > MOST_BYTES:
        raise HTTPException(413, f"Send at most {MOST_BYTES:,} bytes at once.")
    try:
        return schema.model_validate_json(content)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"][:2])) or "body"
        hint = ". /predict takes `text`, and /predict/batch `texts`" * (fault["type"] == "missing")
        raise HTTPException(422, f"{place}: {fault['msg']}{hint}") from None


def _inputs(model: Predictor, rows: list[Any]) -> list[str]:
    names = model.columns.extra
    extras: list[dict[str, str]] = [{} if isinstance(row, str) else row.extra for row in rows]
    if any(extra.keys() != set(names) for extra in extras):
        wanted = f"have these keys and no others: {list(names)}" if names else "be left out"
        raise UserError(f"For this model, each text's `extra` must {wanted}.")
    texts = [row if isinstance(row, str) else row.text for row in rows]
    inputs = join_extras(texts, [[extra[name] for extra in extras] for name in names])
    check_lengths(map(len, inputs), "the request")  # Or it would fail the others in its batch.
    return inputs


def _answers(model: Predictor, inputs: list[str], unsure: float | None) -> list[dict[str, Any]]:
    predictions, task = model.score(inputs), model.task
    confidence = task.confidence(predictions)
    columns = {
        "prediction": task.decode(predictions, inputs),
        "confidence": confidence.round(6).tolist(),
    }
    columns |= model.details(predictions, unsure)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
