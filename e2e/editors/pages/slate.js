// Slate, which takes its time to learn of a selection.

import { createElement as h } from "react";
import { createRoot } from "react-dom/client";
import { createEditor, Node } from "slate";
import { Editable, Slate, withReact } from "slate-react";

const editor = withReact(createEditor());
window.contents = () => editor.children.map(Node.string).join("\n");

createRoot(document.getElementById("form")).render(
  h(Slate, { editor, initialValue: [{ children: [{ text: "Old text" }] }] }, h(Editable, { "aria-label": "Editor" })),
);
