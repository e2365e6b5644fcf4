import { type ReactNode, useId } from "react";

interface FormSectionProps {
  title: string;
  description: ReactNode;
  children: ReactNode;
}

export function FormSection({ title, description, children }: FormSectionProps): ReactNode {
  const titleId = useId();
  return (
    <section className="form-section" aria-labelledby={titleId}>
      <div>
        <h2 id={titleId}>{title}</h2>
        <p className="muted small">{description}</p>
      </div>
      <div className="stack">{children}</div>
    </section>
  );
}
