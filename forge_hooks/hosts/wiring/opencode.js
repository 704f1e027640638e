// Written by `forge init`, which will replace any edit. It hands OpenCode's events to the gates.
import { execFile } from "node:child_process";

const COMMAND = "forge-hooks hook --agent opencode";
const TOOLS = ["bash", "write", "edit", "multiedit", "apply_patch"];
const TIMEOUT_MS = 360_000;

export const ForgeHooks = async ({ client, directory }) => {
  const parents = new Map(); // each subagent's session, with the session that it works for
  const started = new Set();
  const sentBack = new Set();
  const aborted = new Set();
  const lastMessages = new Map();
  const topOf = (session) => (parents.has(session) ? topOf(parents.get(session)) : session);

  // The reply, or {} where forge-hooks is not installed.
  const ask = (event, session, fields) =>
    new Promise((resolve) => {
      const [program, ...words] = COMMAND.split(" ");
      const child = execFile(program, words, { timeout: TIMEOUT_MS }, (error, output) =>
        resolve(error || !output ? {} : JSON.parse(output)),
      );
      const payload = { hook_event_name: event, session_id: topOf(session), cwd: directory };
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ ...payload, ...fields }));
    }).then((reply) => {
      if (reply.notice) client.tui.showToast({ body: { message: reply.notice, variant: "warning" } });
      return reply;
    });

  const stop = async (session) => {
    const reply = await ask("Stop", session, {
      stop_hook_active: sentBack.delete(session),
      last_assistant_message: lastMessages.get(session),
    });
    if (reply.block) {
      sentBack.add(session);
      const parts = [{ type: "text", text: reply.block }];
      await client.session.promptAsync({ path: { id: session }, body: { parts } });
    }
  };

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.find((part) => part.type === "text" && !part.synthetic);
      if (!typed || parents.has(sessionID)) return;
      const start = started.has(sessionID) ? {} : await ask("SessionStart", sessionID);
      started.add(sessionID);
      aborted.delete(sessionID);
      const reply = await ask("UserPromptSubmit", sessionID, { prompt: typed.text });
      const advice = [start.advice, reply.block, reply.advice].filter(Boolean).join("\n");
      if (advice) parts.push({ ...typed, id: `${typed.id}f`, text: advice, synthetic: true });
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = topOf(sessionID);
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!TOOLS.includes(tool)) return;
      const reply = await ask("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (reply.block) throw new Error(reply.block);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!TOOLS.includes(tool)) return;
      const response = { output: result.output, exit: result.metadata?.exit };
      const fields = { tool_name: tool, tool_input: args, tool_response: response };
      const reply = await ask("PostToolUse", sessionID, fields);
      if (reply.advice) result.output += `\n\n${reply.advice}`;
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      lastMessages.set(sessionID, text);
    },
    event: async ({ event: { type, properties } }) => {
      const session = properties.sessionID;
      if (type === "session.created" && properties.info.parentID) {
        parents.set(properties.info.id, properties.info.parentID);
      } else if (type === "session.error") {
        aborted.add(session); // the agent has not said that it is done
      } else if (type === "session.idle" && started.has(session) && !aborted.has(session)) {
        await stop(session);
      }
    },
  };
};
