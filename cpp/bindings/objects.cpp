#include "bindings/objects.hpp"

#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "bindings/classes.hpp"
#include "bindings/fastcall.hpp"
#include "bindings/tuples.hpp"
#include "core/hash.hpp"
#include "ops/common/objects.hpp"

namespace arcfast {

struct ObjectsHandle {
  Objects objects;
};

struct ObjectHandle {
  std::shared_ptr<const Scene> scene;
  Member member;

  Objects alone() const { return std::make_shared<ObjectSet>(ObjectSet{scene, {member}}); }
};

}  // namespace arcfast

ARCFAST_CHECKED_CLASS(arcfast::ObjectsHandle);
ARCFAST_CHECKED_CLASS(arcfast::ObjectHandle);

namespace arcfast {
namespace {

bool same_scene(const Scene& a, const Scene& b) {
  return &a == &b || (a.background == b.background && a.grid == b.grid && a.owners == b.owners);
}

bool same_member(Member a, Member b) { return a->index == b->index && a.headings == b.headings; }

std::uint64_t hash_member(Member member) { return mix(member->pattern, member->index); }

// The grid, its background, each cell's object, and each member's (index, headings).
using State = std::tuple<py::object, Cell, py::object, std::vector<std::pair<int, Headings>>>;

State save(const ObjectSet& things) {
  const Raster<int>& owners = things.scene->owners;
  const py::object labels = new_array({owners.height(), owners.width()}, NPY_INT32);
  std::ranges::copy(owners, data_of<int>(labels));
  std::vector<std::pair<int, Headings>> members;
  for (Member member : things) members.emplace_back(member->index, member.headings);
  return {array_from(Grid(things.grid())), things.background(), labels, members};
}

Objects load(const State& state) {
  const auto& [cells, background, labels, saved] = state;
  const Grid grid = picture_from(cells);
  const GridView view(labels, "owners");
  const WideGrid wide = view.wide();
  const auto is_label = [&](std::int64_t label) { return label >= -1 && label < grid.size(); };
  if (background >= kColors || !wide.same_shape(grid) || !std::ranges::all_of(wide, is_label))
    throw std::invalid_argument("the pickled objects are damaged");
  auto owners = Raster<int>::unfilled(grid.height(), grid.width());
  std::ranges::copy(wide, owners.begin());
  const Objects all = group_cells(grid, background, std::move(owners));
  std::vector<Member> members;
  for (auto [index, headings] : saved)
    members.push_back({&all->scene->objects.at(index), headings});
  return all->with(std::move(members));
}

py::object item_at(const ObjectSet& things, py::handle key) {
  if (PySlice_Check(key.ptr())) {
    py::ssize_t start, stop, step, count;
    if (!key.cast<py::slice>().compute(things.size(), &start, &stop, &step, &count))
      throw py::error_already_set();
    std::vector<Member> members;
    for (py::ssize_t i = 0; i < count; ++i) members.push_back(things.members[start + i * step]);
    return python_from(things.with(std::move(members)));
  }
  const std::int64_t index = integer_from(key, "an index of Objects");
  if (index < -things.size() || index >= things.size())
    throw py::index_error("there is no object " + std::to_string(index) + " among " +
                          std::to_string(things.size()));
  return py::cast(
      ObjectHandle{things.scene, things.members[index < 0 ? index + things.size() : index]});
}

void bind_item(py::module_& module) {
  using Self = const ObjectHandle&;
  const auto mask = [](Self self) {
    Grid cells(self.scene->grid.height(), self.scene->grid.width(), 0);
    for (Point p : self.member->cells) cells[p] = 1;
    return array_from(std::move(cells), NPY_BOOL);
  };
  const auto box = [](Self self) { return tuple_from(self.member->box); };
  py::class_<ObjectHandle> item(module, "Object", "One object of a grid.", py::is_final());
  item.def_property_readonly("mask", mask, "Its cells, as bools in the shape of the grid.")
      .def_property_readonly("box", box, "Its inclusive (top, left, bottom, right).")
      .def_property_readonly(
          "color", [](Self self) { return self.member->color; }, "Its commonest colour.")
      .def_property_readonly(
          "size", [](Self self) { return self.member->ink_cells; },
          "How many of its cells are not background; all of them, if every one is.")
      .def("__repr__",
           [box](Self self) {
             return py::str("<Object: color {}, size {}, box {}>")
                 .format(self.member->color, self.member->ink_cells, box(self));
           })
      .def("__hash__", [](Self self) { return hash_member(self.member) >> 1; })
      .def(
          "__eq__",
          [](Self a, Self b) {
            return same_member(a.member, b.member) && same_scene(*a.scene, *b.scene);
          },
          py::is_operator())
      .def(py::pickle([](Self self) { return save(*self.alone()); },
                      [](const State& state) {
                        const Objects things = load(state);
                        return ObjectHandle{things->scene, things->members.at(0)};
                      }));
  seal(item);
}

void bind_sequence(py::module_& module) {
  using Self = const ObjectsHandle&;
  py::class_<ObjectsHandle> sequence(module, "Objects", "A sequence of the objects of one grid.",
                                     py::is_final());
  sequence.def("__len__", [](Self self) { return self.objects->size(); })
      .def("__getitem__", [](Self self, py::handle key) { return item_at(*self.objects, key); })
      .def("__iter__",
           [](Self self) {
             py::list items;
             for (Member member : *self.objects)
               items.append(ObjectHandle{self.objects->scene, member});
             return py::iter(items);
           })
      .def("__repr__",
           [](Self self) { return "<Objects: " + std::to_string(self.objects->size()) + ">"; })
      .def("__hash__",
           [](Self self) {
             std::uint64_t hash = 0;
             for (Member member : *self.objects) hash = mix(hash, hash_member(member));
             return hash >> 1;
           })
      .def(
          "__eq__",
          [](Self a, Self b) {
            return std::ranges::equal(a.objects->members, b.objects->members, same_member) &&
                   same_scene(*a.objects->scene, *b.objects->scene);
          },
          py::is_operator())
      .def(py::pickle([](Self self) { return save(*self.objects); },
                      [](const State& state) { return ObjectsHandle{load(state)}; }));
  const py::object interface = py::module_::import("collections.abc").attr("Sequence");
  for (const char* method : {"__contains__", "__reversed__", "count", "index"})
    sequence.attr(method) = interface.attr(method);
  interface.attr("register")(sequence);
  seal(sequence);
}

}  // namespace

void bind_objects(py::module_& module) {
  bind_item(module);
  bind_sequence(module);
}

Objects objects_from(py::handle given, const char* name) {
  if (py::isinstance<ObjectsHandle>(given)) return given.cast<const ObjectsHandle&>().objects;
  const auto item_from = [&](py::handle item) -> const ObjectHandle& {
    if (!py::isinstance<ObjectHandle>(item))
      throw py::type_error(name + std::string(" must be Objects, not ") +
                           Py_TYPE(given.ptr())->tp_name);
    return item.cast<const ObjectHandle&>();
  };
  if (!PyList_Check(given.ptr()) && !PyTuple_Check(given.ptr())) return item_from(given).alone();
  ObjectSet things;
  for (py::handle each : given) {
    const ObjectHandle& item = item_from(each);
    if (!things.scene) things.scene = item.scene;
    if (!same_scene(*things.scene, *item.scene))
      throw std::invalid_argument(name + std::string(" must come from one cut of one grid"));
    things.members.push_back({&things.scene->objects[item.member->index], item.member.headings});
  }
  if (!things.scene)
    throw std::invalid_argument(name + std::string(" is an empty list, so its grid is unknown; "
                                                   "pass an empty slice, such as things[:0]"));
  return std::make_shared<ObjectSet>(std::move(things));
}

py::object python_from(Objects objects) { return py::cast(ObjectsHandle{std::move(objects)}); }

}  // namespace arcfast
