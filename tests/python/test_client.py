"""Drives the binary with the official Python MCP client. Its path is in VERACAS."""

import os
import subprocess
import unittest
from collections.abc import Iterator
from contextlib import contextmanager

from mcp import Client, StdioServerParameters
from mcp.types import TextContent, TextResourceContents


def connect(mode: str = "auto") -> Client:
    return Client(StdioServerParameters(command=os.environ["VERACAS"]), mode=mode)


@contextmanager
def http_server() -> Iterator[str]:
    command = [os.environ["VERACAS"], "serve", "--http", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield server.stderr.readline().split()[-1]
        finally:
            server.terminate()


class OfficialClient(unittest.IsolatedAsyncioTestCase):
    async def test_a_broken_step_is_found_under_both_lifecycles(self) -> None:
        for mode, stateless in (("auto", True), ("legacy", False)):
            async with connect(mode) as client:
                self.assertEqual(client.protocol_version >= "2026-07-28", stateless)
                tools = await client.list_tools()
                self.assertIn("check_steps", [tool.name for tool in tools.tools])
                steps = ["(x+1)^2 - 1", "x^2 + 1 - 1", "x^2"]
                result = await client.call_tool("check_steps", {"steps": steps})
                self.assertFalse(result.is_error)
                self.assertEqual(result.structured_content["first_invalid"], 1)

    async def test_http_under_both_lifecycles(self) -> None:
        with http_server() as url:
            for mode, stateless in (("auto", True), ("legacy", False)):
                async with Client(url, mode=mode) as client:
                    self.assertEqual(client.protocol_version >= "2026-07-28", stateless)
                    result = await client.call_tool("evaluate", {"expr": "1/2 + 1/3"})
                    self.assertEqual(result.structured_content["result"], "5/6")

    async def test_bad_input_is_a_tool_error_and_the_next_call_is_served(self) -> None:
        async with connect() as client:
            result = await client.call_tool("evaluate", {"expr": "1 +"})
            self.assertTrue(result.is_error)
            self.assertEqual(result.structured_content["status"], "failed")
            result = await client.call_tool("evaluate", {"expr": 0.25})
            self.assertEqual(result.structured_content["result"], "1/4")

    async def test_prompts_and_resources(self) -> None:
        async with connect() as client:
            prompt = await client.get_prompt("check-formula", {"formula": "q^7"})
            content = prompt.messages[0].content
            assert isinstance(content, TextContent)
            self.assertIn("q^7", content.text)
            page = (await client.read_resource("veracas://functions")).contents[0]
            assert isinstance(page, TextResourceContents)
            self.assertIn("atan2", page.text)
