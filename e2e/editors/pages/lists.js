// The lists of four component libraries. Each starts at Apple, or empty if it takes several.

import { MenuItem, TextField } from "@mui/material";
import * as Radix from "@radix-ui/react-select";
import { Select as AntSelect } from "antd";
import { createElement as h } from "react";
import { createRoot } from "react-dom/client";
import ReactSelect from "react-select";

const fruits = ["Apple", "Banana", "Cherry"];
const options = fruits.map((fruit) => ({ value: fruit, label: fruit }));

window.events = [];
const record = (label, value) => window.events.push(`${label}: ${value}`);

const reactSelect = (label, props) =>
  h(ReactSelect, { "aria-label": label, options, onChange: (chosen) => record(label, [chosen].flat().map((each) => each.value)), ...props });

const ant = (label, props) => h(AntSelect, { "aria-label": label, options, style: { width: 250 }, onChange: (value) => record(label, value), ...props });

const mui = (label, props) =>
  h(
    TextField,
    { select: true, label, sx: { width: 250 }, onChange: (event) => record(label, event.target.value), ...props },
    fruits.map((fruit) => h(MenuItem, { key: fruit, value: fruit }, fruit)),
  );

const radix = (label) =>
  h(
    Radix.Root,
    { defaultValue: "Apple", onValueChange: (value) => record(label, value) },
    h(Radix.Trigger, { "aria-label": label }, h(Radix.Value)),
    h(Radix.Portal, null, h(Radix.Content, null, h(Radix.Viewport, null, fruits.map((fruit) => h(Radix.Item, { key: fruit, value: fruit }, h(Radix.ItemText, null, fruit)))))),
  );

createRoot(document.getElementById("form")).render(
  h(
    "div",
    { ref: () => void (window.ready = true) },
    reactSelect("Searchable", { defaultValue: options[0] }),
    reactSelect("Plain", { defaultValue: options[0], isSearchable: false }),
    reactSelect("Tags", { isMulti: true }),
    radix("Radix"),
    ant("Ant", { defaultValue: "Apple" }),
    ant("Ant tags", { mode: "multiple" }),
    mui("Material", { defaultValue: "Apple" }),
    mui("Material tags", { defaultValue: [], slotProps: { select: { multiple: true } } }),
  ),
);
