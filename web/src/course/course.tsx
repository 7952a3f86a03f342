// A page of the course.

import { useEffect, useMemo, useRef } from "preact/hooks";
import { fragment } from "../route";
import { INDEX, type Part, partsOf } from "./pages";
import { BackToLesson, lastTried, StepBlock } from "./step";

function Parts({ parts }: { parts: Part[] }) {
  return parts.map((part) => {
    if ("step" in part) return <StepBlock key={part} step={part.step} />;
    if ("html" in part) {
      // It is the project's own Markdown, never a user's.
      return <div key={part} dangerouslySetInnerHTML={{ __html: part.html }} />;
    }
    return (
      <details key={part}>
        <summary>{part.summary}</summary>
        <Parts parts={part.folded} />
      </details>
    );
  });
}

export function Course() {
  const path = fragment.value.get("course") || INDEX;
  const parts = useMemo(() => partsOf(path) ?? partsOf(INDEX) ?? [], [path]);
  const page = useRef<HTMLElement>(null);
  useEffect(() => {
    lastTried.value = null;
    page.current?.scrollTo(0, 0);
    page.current?.focus({ preventScroll: true });
  }, [path]);
  return (
    <article class="course" ref={page} tabIndex={-1}>
      {path !== INDEX && <a href="#course">All lessons</a>}
      <Parts parts={parts} />
      <BackToLesson />
    </article>
  );
}
