"""The endpoints."""

import asyncio
import json
import socket
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler

from dictation.web.api import answers
from dictation.web.api.access import Access, allow_origin, is_local
from dictation.web.api.errors import ApiError
from dictation.web.api.job import Heard, Job, Models, model_named
from dictation.web.api.query import Query
from dictation.web.api.uploads import Uploads
from dictation.web.server import Server

WORKERS = 4
"""They take turns at the model, sentence by sentence, so a note need not wait for a lecture."""
_KEEP_ALIVE_S = 15
_LONGEST_HEADER = 1000


def serve_api(
    listener: socket.socket, key: str, models: Models, host_names: Iterable[str] = ()
) -> Server:
    access = Access(key, host_names, is_local=is_local(listener))
    return Server(_Api(models, access).application(), [listener])


class _Api:
    def __init__(self, models: Models, access: Access) -> None:
        self._models = models
        self._access = access
        self._uploads = Uploads()
        self._workers = ThreadPoolExecutor(WORKERS, "request")
        self._started_at = int(time.time())

    def application(self) -> web.Application:
        application = web.Application(middlewares=[self._guard])
        application.router.add_post("/v1/audio/{task:transcriptions|translations}", self._audio)
        application.router.add_get("/v1/models", self._list_models)
        application.router.add_get("/v1/models/{name:.+}", self._show_model)
        application.on_response_prepare.append(allow_origin)
        application.on_cleanup.append(self._close)
        return application

    async def _close(self, _application: web.Application) -> None:
        self._workers.shutdown(wait=False, cancel_futures=True)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._access.check_host(request.headers.get("Host", ""))
            if request.method == "OPTIONS":  # a browser's preflight never has the key
                return web.Response(status=204)
            self._access.check_key(request.headers.get("Authorization", ""))
            return await handler(request)
        except web.HTTPException as error:
            message = (
                f"There is no {request.method} {request.path:.100}. This server has POST "
                "/v1/audio/transcriptions, POST /v1/audio/translations and GET /v1/models."
            )
            return ApiError(error.status, message, code="unknown_url").response()
        except ConnectionError:
            raise  # the caller has gone
        except Exception as error:
            return ApiError.of(error).response()

    async def _list_models(self, _request: web.Request) -> web.Response:
        models = list(map(self._model, self._models.names()))
        return web.json_response({"object": "list", "data": models})

    async def _show_model(self, request: web.Request) -> web.Response:
        return web.json_response(self._model(model_named(request.match_info["name"], self._models)))

    def _model(self, name: str) -> answers.Json:
        return {"id": name, "object": "model", "created": self._started_at, "owned_by": "dictation"}

    async def _audio(self, request: web.Request) -> web.StreamResponse:
        with self._uploads.admit(request, may_use_disk=not self._models.is_private) as upload:
            await upload.receive(request)
            translate = request.match_info["task"] == "translations"
            query = Query.of(upload.file, upload.fields, translate=translate)
            model_named(query.model, self._models)
            loop, heard = asyncio.get_running_loop(), asyncio.Queue[Heard | None]()
            job = Job(query, self._models, lambda h: loop.call_soon_threadsafe(heard.put_nowait, h))
            running = self._workers.submit(job.run)
            upload.keep_until(running)
            work = asyncio.wrap_future(running)
            work.add_done_callback(lambda _: heard.put_nowait(None))
            try:
                if query.stream:
                    return await _stream(request, query, job, work, heard)
                await work
                return _response(query, job)
            finally:
                work.cancel()
                job.cancel()


def _response(query: Query, job: Job) -> web.Response:
    body = answers.answer(query, job.result)
    response = web.Response(text=body) if isinstance(body, str) else web.json_response(body)
    if warnings := " ".join(job.result.warnings):
        response.headers["Dictation-Warning"] = json.dumps(warnings[:_LONGEST_HEADER])
    return response


async def _stream(
    request: web.Request,
    query: Query,
    job: Job,
    work: asyncio.Future[None],
    heard: asyncio.Queue[Heard | None],
) -> web.StreamResponse:
    """It begins with the first words, so that an error before them still has its status."""
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream; charset=utf-8"})

    async def write(text: str) -> None:
        await response.prepare(request)
        await response.write(text.encode())

    async def send(event: answers.Json) -> None:
        await write(f"data: {json.dumps(event)}\n\n")

    last = ""
    while True:
        with suppress(TimeoutError):
            if (utterance := await asyncio.wait_for(heard.get(), _KEEP_ALIVE_S)) is None:
                break
            await send(answers.delta(query, utterance, last))
            last = utterance.segment.text
            continue
        if job.result.duration_s:
            await write(": working\n\n")
    try:
        await work
    except Exception as error:
        if not response.prepared:
            raise
        await send(ApiError.of(error).body)
    else:
        for event in answers.last_events(query, job.result):
            await send(event)
        await write("data: [DONE]\n\n")
    return response
