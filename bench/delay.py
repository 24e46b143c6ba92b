"""A proxy on loopback that delays both directions, as a distant link does."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from harness import Server, free_port

PIECES_IN_FLIGHT = 4096


async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, delay: float) -> None:
    in_flight: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue(PIECES_IN_FLIGHT)

    async def take() -> None:
        with suppress(OSError):
            while piece := await reader.read(1 << 16):
                await in_flight.put((time.monotonic() + delay, piece))
                await asyncio.sleep(0.001 if len(piece) < 1 << 16 else 0)  # A network packs small writes too.
        await in_flight.put((0, b""))

    taking = asyncio.create_task(take())
    with suppress(OSError):
        while (entry := await in_flight.get())[1]:
            await asyncio.sleep(entry[0] - time.monotonic())
            writer.write(entry[1])
            await writer.drain()
    taking.cancel()
    writer.close()


@contextmanager
def delayed(server: Server, round_trip: float) -> Iterator[Server]:
    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        answers, requests = await asyncio.open_connection("127.0.0.1", server.port)
        await asyncio.gather(carry(reader, requests, round_trip / 2), carry(answers, writer, round_trip / 2))

    proxy = Server(free_port(), server.folder, False)
    loop = asyncio.new_event_loop()
    listener = loop.run_until_complete(asyncio.start_server(serve, "127.0.0.1", proxy.port))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield proxy
    finally:
        loop.call_soon_threadsafe(listener.close)
