import { Download } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { formatBytes } from "../text/format.js";
import { indented } from "../text/json-text.js";
import { IconButton } from "../ui/button.js";
import { Segments } from "../ui/choices.js";
import { CodeBlock } from "../ui/code-block.js";
import { download } from "../ui/download.js";

/** Indenting more than this would hold the page up. */
const MAX_INDENTED_LENGTH = 2 ** 20;
const VIEWS = [
  { value: "exact", label: "As sent" },
  { value: "indented", label: "Indented" },
];

/** Copying and downloading always give the bytes that were signed, whichever view is on. */
export function RequestBody({ text, fileName }: { text: string; fileName: string }): ReactNode {
  const [view, setView] = useState("exact");
  const file = useMemo(() => new Blob([text], { type: "application/json" }), [text]);
  const canIndent = text.length <= MAX_INDENTED_LENGTH;
  const shown = useMemo(
    () => (canIndent && view === "indented" ? indented(text) : text),
    [text, view, canIndent],
  );
  return (
    <div className="stack tight">
      <h3>Request body</h3>
      <CodeBlock
        label="Request body"
        kind="json"
        text={shown}
        original={text}
        heading={
          canIndent ? (
            <Segments label="View" options={VIEWS} value={view} onChange={setView} />
          ) : (
            <span className="muted small">As sent</span>
          )
        }
        tools={
          <>
            <span className="muted small">{formatBytes(file.size)}</span>
            <IconButton
              label="Download request body"
              icon={Download}
              onClick={() => download(file, fileName)}
            />
          </>
        }
      />
    </div>
  );
}
