import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import "./disclosure.css";

interface DisclosureProps {
  summary: ReactNode;
  isOpenAtFirst?: boolean;
  children: ReactNode;
}

/** Its content is rendered only while it is open. */
export function Disclosure({
  summary,
  isOpenAtFirst = false,
  children,
}: DisclosureProps): ReactNode {
  const [isOpen, setOpen] = useState(isOpenAtFirst);
  return (
    <details
      className="disclosure"
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <ChevronRight />
        <span className="row">{summary}</span>
      </summary>
      {isOpen && <div className="stack tight">{children}</div>}
    </details>
  );
}

export function Disclosures({ children }: { children: ReactNode }): ReactNode {
  return <div className="disclosures">{children}</div>;
}
