//! The MCP server: transports, prompts and resources.
