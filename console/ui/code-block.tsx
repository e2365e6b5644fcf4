import { memo, type ReactNode } from "react";
import { jsonTokens, piecesOf } from "../text/json-text.js";
import { CopyButton } from "./copy-button.js";
import "./code-block.css";

const PIECE_LENGTH = 16_384;

const SOURCE_TOKEN = /"[^"\n]*"|`[^`\n]*`|\w+|[^\w"`]+|./g;
const KEYWORD = /^(import|from|function|def|const|if|not|or|for|in|throw|raise|new|return)$/;

type Kind = "json" | "source" | "text";

function classOf(kind: Kind, token: string, next: string | undefined): string | undefined {
  if (/^["`]/.test(token)) return next === ":" ? "code-name" : "code-string";
  if (kind === "source") return KEYWORD.test(token) ? "code-name" : undefined;
  return /^[\w-]/.test(token) ? "code-word" : undefined;
}

function coloured(text: string, kind: Kind): ReactNode {
  const tokens = kind === "json" ? jsonTokens(text) : (text.match(SOURCE_TOKEN) ?? []);
  return tokens.map((token, index) => {
    const className = classOf(kind, token, tokens[index + 1]);
    return className ? (
      <span key={index} className={className}>
        {token}
      </span>
    ) : (
      token
    );
  });
}

/** The browser lays out only the pieces that are in view, so any length opens at once. */
function inPieces(text: string): ReactNode {
  return piecesOf(text, PIECE_LENGTH).map((piece, index) => (
    <span key={index} className="code-piece">
      {piece}
    </span>
  ));
}

const Text = memo(function Text({ text, kind }: { text: string; kind: Kind }): ReactNode {
  if (text.length > 2 * PIECE_LENGTH) return inPieces(text);
  return kind === "text" ? text : coloured(text, kind);
});

interface CodeBlockProps {
  label: string;
  text: string;
  kind: Kind;
  /** What the copy button gives, if that is not the text as it is shown. */
  original?: string;
  /** Takes the label's place in the bar above the text. */
  heading?: ReactNode;
  tools?: ReactNode;
}

export function CodeBlock({
  label,
  text,
  kind,
  original = text,
  heading,
  tools,
}: CodeBlockProps): ReactNode {
  return (
    <div className="code-block">
      <div className="code-bar row spread">
        {heading ?? <span className="muted small">{label}</span>}
        <div className="row">
          {tools}
          <CopyButton text={original} what={label.toLowerCase()} />
        </div>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex lint/a11y/useSemanticElements: the keyboard must be able to scroll it. */}
      <pre role="group" aria-label={label} tabIndex={0} data-kind={kind}>
        <Text text={text} kind={kind} />
      </pre>
    </div>
  );
}
