// Lists that drag-and-drop libraries sort. The rows of list "a" are a1 to a5, and order("a") gives their numbers.

import { DndContext } from "@dnd-kit/core";
import { SortableContext, arrayMove, useSortable } from "@dnd-kit/sortable";
import { DragDropContext, Draggable, Droppable } from "@hello-pangea/dnd";
import { createElement as h, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import Sortable from "sortablejs";

const rowsOf = (list) => [1, 2, 3, 4, 5].map((number) => list + number);
window.order = (list) => [...document.querySelectorAll(`#${list} .row`)].map((row) => row.textContent[1]).join("");

function Plain({ id, forceFallback }) {
  const start = (list) => void Sortable.create(list, { animation: 150, forceFallback });
  return h("div", { id, ref: start }, rowsOf(id).map((row) => h("div", { key: row, className: "row" }, row)));
}

function KitRow({ id }) {
  const { setNodeRef, attributes, listeners, transform, transition } = useSortable({ id });
  const style = { transform: transform ? `translateY(${transform.y}px)` : undefined, transition };
  return h("div", { ref: setNodeRef, className: "row", style, ...attributes, ...listeners }, id);
}

function Kit({ id }) {
  const [rows, setRows] = useState(rowsOf(id));
  const onDragEnd = ({ active, over }) => over && setRows(arrayMove(rows, rows.indexOf(active.id), rows.indexOf(over.id)));
  return h(DndContext, { onDragEnd }, h("div", { id }, h(SortableContext, { items: rows }, rows.map((row) => h(KitRow, { key: row, id: row })))));
}

function Pangea({ id }) {
  const [rows, setRows] = useState(rowsOf(id));
  const onDragEnd = ({ source, destination }) => destination && setRows(arrayMove(rows, source.index, destination.index));
  const row = (name, index) => h(Draggable, { key: name, draggableId: name, index }, (given) =>
    h("div", { ref: given.innerRef, className: "row", ...given.draggableProps, ...given.dragHandleProps }, name));
  return h(DragDropContext, { onDragEnd }, h(Droppable, { droppableId: id }, (given) =>
    h("div", { id, ref: given.innerRef, ...given.droppableProps }, rows.map(row), given.placeholder)));
}

flushSync(() => createRoot(document.getElementById("board")).render([
  h(Plain, { key: "a", id: "a", forceFallback: false }),
  h(Plain, { key: "b", id: "b", forceFallback: true }),
  h(Kit, { key: "c", id: "c" }),
  h(Pangea, { key: "d", id: "d" }),
]));
window.ready = true;
