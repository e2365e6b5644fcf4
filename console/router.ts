import { createHashHistory, createRouter, type RouterHistory } from "@tanstack/react-router";
import { routeTree } from "./routes.js";
import { BrokenPage } from "./shell/dead-ends.js";

// The fragment holds the place, so the server has one page, and no id or search reaches its log.
let history: RouterHistory | undefined;

function stringifySearch(search: Record<string, string | undefined>): string {
  const given = Object.entries(search).filter((entry): entry is [string, string] =>
    Boolean(entry[1]),
  );
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

export function createConsoleRouter() {
  // Not made on import: a sign-in link's listener must come before this one's.
  history ??= createHashHistory();
  return createRouter({
    routeTree,
    history,
    // The router's own parser reads values as JSON, and would turn a search for 1.10 into 1.1.
    parseSearch: (text) => Object.fromEntries(new URLSearchParams(text)),
    stringifySearch,
    defaultPreload: "intent",
    defaultRemountDeps: ({ params }) => params,
    notFoundMode: "root",
    defaultErrorComponent: BrokenPage,
  });
}

declare module "@tanstack/react-router" {
  interface Register {
    router: ReturnType<typeof createConsoleRouter>;
  }
}
