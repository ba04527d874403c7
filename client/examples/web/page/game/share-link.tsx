import { useRef, useState } from "preact/hooks";

export function ShareLink({ label, path }: { label: string; path: string }) {
  const url = location.origin + path;
  const input = useRef<HTMLInputElement>(null);
  const [caption, setCaption] = useState("Copy");
  const copy = () => {
    // Where the clipboard is refused, the selection is there to copy by hand.
    input.current?.select();
    navigator.clipboard.writeText(url).then(() => setCaption("Copied"), console.error);
  };
  return (
    <div class="share">
      <label class="field">
        {label}
        <input ref={input} readOnly value={url} />
      </label>
      <button type="button" onClick={copy} onBlur={() => setCaption("Copy")}>
        {caption}
      </button>
    </div>
  );
}
