import { Check, Copy } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button, type ButtonProps } from "./button.js";
import { notify } from "./toasts.js";

/** The Clipboard API is missing on plain HTTP, and barred in a frame that was not granted it. */
function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyByCommand(text);
  }
}

interface CopyButtonProps extends Pick<ButtonProps, "variant" | "children"> {
  text: string;
  /** Completes "Copy …". */
  what: string;
}

export function CopyButton({
  text,
  what,
  variant = "quiet",
  children,
}: CopyButtonProps): ReactNode {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), 2000) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);

  async function onClick(): Promise<void> {
    if (await copy(text)) setCopied(true);
    else notify("The browser refused to copy. Select the text, and copy it yourself.");
  }

  const label = `Copy ${what}`;
  return (
    <>
      <Button
        variant={variant}
        icon={isCopied ? Check : Copy}
        aria-label={label}
        title={label}
        onClick={onClick}
      >
        {children}
      </Button>
      <span className="visually-hidden" aria-live="polite">
        {isCopied && "Copied"}
      </span>
    </>
  );
}

export function CopyableId({ id, what }: { id: string; what: string }): ReactNode {
  return (
    <span className="copyable-id">
      <code>{id}</code>
      <CopyButton text={id} what={what} />
    </span>
  );
}
