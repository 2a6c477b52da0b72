apiVersion: v2
name: mcp-unifi
description: MCP server for UniFi Network, Protect and Access, with scoped tokens, an audit log and undo
type: application
version: 2.0.1
appVersion: 2.0.1
kubeVersion: '>=1.25.0-0'
