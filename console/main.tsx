import "@fontsource-variable/inter/wght.css";
import "./styles/base.css";
import { createRoot } from "react-dom/client";
import { App } from "./app.js";
import { startSession } from "./session/sign-in.js";
import { IS_FRAMED } from "./session/storage.js";
import { loadBranding } from "./theme/branding.js";
import { restoreTheme } from "./theme/theme.js";

document.documentElement.toggleAttribute("data-framed", IS_FRAMED);
// The router would take a query, such as one that a mail tracker adds, for a part of its own.
if (location.search) history.replaceState(null, "", location.pathname + location.hash);
restoreTheme();
startSession();
void loadBranding().then(() =>
  createRoot(document.getElementById("root") as HTMLElement).render(<App />),
);
