// Controls that several parts of the page use.

import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { attempt } from "./notices";

interface ButtonProps {
  onClick: () => unknown;
  children: ComponentChildren;
  primary?: boolean;
  disabled?: boolean;
  title?: string;
  label?: string;
}

/** It keeps the focus when it is disabled, so that a keyboard user doesn't lose their place. */
export function Button({ onClick, children, primary, disabled, title, label }: ButtonProps) {
  return (
    <button
      type="button"
      class={primary ? "primary" : undefined}
      aria-disabled={disabled}
      aria-label={label}
      title={title}
      onClick={disabled ? undefined : attempt(() => onClick())}
    >
      {children}
    </button>
  );
}

interface FileButtonProps extends Omit<ButtonProps, "onClick"> {
  onFiles: (files: File[]) => unknown;
  multiple?: boolean;
}

export function FileButton({ onFiles, multiple, ...button }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  const take = attempt((chooser: HTMLInputElement) => {
    const files = [...(chooser.files ?? [])];
    chooser.value = "";
    return files.length > 0 && onFiles(files);
  });
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        multiple={multiple}
        onChange={(event) => take(event.currentTarget)}
      />
    </>
  );
}

export function Checkbox({ state, children }: { state: Signal<boolean>; children: ComponentChildren }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={state.value}
        onChange={(event) => {
          state.value = event.currentTarget.checked;
        }}
      />
      {children}
    </label>
  );
}

export function TextField({ label, state, hint }: { label: string; state: Signal<string>; hint?: string }) {
  return (
    <label class="field">
      {label}
      <input
        type="text"
        value={state.value}
        placeholder={hint}
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => {
          state.value = event.currentTarget.value;
        }}
      />
    </label>
  );
}

/** `options` pairs each value with its text. */
export function Menu({
  label,
  state,
  options,
}: {
  label: string;
  state: Signal<string>;
  options: string[][];
}) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={state.value}
        onChange={(event) => {
          state.value = event.currentTarget.value;
        }}
      >
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text ?? value}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Form(props: { onSubmit: () => unknown; class?: string; children: ComponentChildren }) {
  const submit = attempt((event: Event) => {
    event.preventDefault();
    return props.onSubmit();
  });
  return (
    <form class={props.class} onSubmit={submit}>
      {props.children}
    </form>
  );
}

/** A box that scrolls, which the keyboard can therefore reach. */
export function Scroller(props: { label: string; class?: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y: without the focus, arrow keys could not scroll it
    <div role="group" aria-label={props.label} tabIndex={0} class={`scroller ${props.class ?? ""}`}>
      {props.children}
    </div>
  );
}

export function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <div class="row spread">
        <h2>{props.title}</h2>
        <Button onClick={() => dialog.current?.close()}>Close</Button>
      </div>
      {props.children}
    </dialog>
  );
}

/** Tabs, named by the keys of `panels`. */
export function Tabs<Name extends string>(props: {
  label: string;
  state: Signal<Name>;
  panels: Record<Name, ComponentChildren>;
}) {
  const { label, state, panels } = props;
  const id = useId();
  const names = Object.keys(panels) as Name[];
  const move = (event: KeyboardEvent) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    state.value = names.at((names.indexOf(state.value) + step) % names.length) ?? state.value;
    document.getElementById(id + state.value)?.focus();
  };
  return (
    <>
      <div role="tablist" aria-label={label} onKeyDown={move}>
        {names.map((name) => (
          <button
            key={name}
            id={id + name}
            type="button"
            role="tab"
            aria-selected={name === state.value}
            tabIndex={name === state.value ? 0 : -1}
            onClick={() => {
              state.value = name;
            }}
          >
            {name}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={id + state.value}>
        {panels[state.value]}
      </div>
    </>
  );
}
