// Keeps what one program leaves in a worker's memory from reaching the next program's result.
#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "bindings/module.hpp"
#include "bindings/numpy.hpp"

namespace arcfast {
namespace {

// np.empty, `where=` and their kind would otherwise show the cells of earlier arrays.
void zero_new_arrays() {
  static PyDataMem_Handler handler = *static_cast<PyDataMem_Handler*>(
      PyCapsule_GetPointer(PyDataMem_DefaultHandler, "mem_handler"));
  handler.allocator.malloc = [](void* context, std::size_t bytes) {
    return handler.allocator.calloc(context, bytes, 1);
  };
  owned(PyDataMem_SetHandler(owned(PyCapsule_New(&handler, "mem_handler", nullptr)).ptr()));
}

// An object's address depends on what was freed before it, and decides its place in a set. So a
// program's own objects are numbered in the order in which it first asks.
class Numbering {
 public:
  Py_ssize_t number_of(PyObject* object) {
    const auto [entry, is_new] = numbers_.try_emplace(object, last_ + 1);
    if (!is_new) return entry->second;
    Py_INCREF(object);  // or another could take its address, and so its number
    const Py_ssize_t number = ++last_;
    if (numbers_.size() >= next_sweep_) release([](PyObject* o) { return Py_REFCNT(o) == 1; });
    return number;
  }

  void restart() {
    if (last_) release([](PyObject*) { return true; });
    last_ = 0;
  }

 private:
  // Objects that only this table keeps alive are released whenever it has doubled, from this size.
  static constexpr std::size_t kFirstSweep = 64;

  void release(bool (*wanted)(PyObject*)) {
    std::vector<py::object> released;  // last, since a finalizer may ask for a number
    std::erase_if(numbers_, [&](const auto& entry) {
      if (!wanted(entry.first)) return false;
      released.push_back(py::reinterpret_steal<py::object>(entry.first));
      return true;
    });
    if (numbers_.empty()) numbers_.rehash(0);
    next_sweep_ = std::max(kFirstSweep, 2 * numbers_.size());
  }

  std::unordered_map<PyObject*, Py_ssize_t> numbers_;
  Py_ssize_t last_ = 0;
  std::size_t next_sweep_ = kFirstSweep;
};

Numbering numbering;
PyObject* program_globals = nullptr;
PyObject* program_name = nullptr;
PyTypeObject* numbered_object = nullptr;

Py_hash_t hash_by_number(PyObject* object) {
  try {
    return numbering.number_of(object);
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
    return -1;
  }
}

PyObject* repr_by_number(PyObject* object) {
  return PyUnicode_FromFormat("<%s object %zd>", Py_TYPE(object)->tp_name, hash_by_number(object));
}

// The slots change, and not the class's dict, so `dataclass` and the like see an ordinary class.
py::object number_instances(py::object made) {
  if (PyType_Check(made.ptr())) {
    auto* type = reinterpret_cast<PyTypeObject*>(made.ptr());
    if (!PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE)) return made;
    if (type->tp_hash == PyBaseObject_Type.tp_hash) type->tp_hash = hash_by_number;
    if (type->tp_repr == PyBaseObject_Type.tp_repr) type->tp_repr = repr_by_number;
  }
  return made;
}

bool is_programs_function(PyObject* object) {
  return PyFunction_Check(object) && PyFunction_GET_GLOBALS(object) == program_globals;
}

Py_hash_t hash_class(PyObject* object) {
  static PyObject* key = PyUnicode_InternFromString("__module__");
  auto* type = reinterpret_cast<PyTypeObject*>(object);
  const bool own = PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE) && type->tp_dict &&
                   PyDict_GetItem(type->tp_dict, key) == program_name;
  return own ? hash_by_number(object) : PyBaseObject_Type.tp_hash(object);
}

// `object()` in a program gives an instance of a subclass, which can hash by number.
PyObject* make_object(PyObject*, PyObject* const*, std::size_t arguments, PyObject* keywords) {
  if (PyVectorcall_NARGS(arguments) || keywords)
    return PyErr_Format(PyExc_TypeError, "object() takes no arguments");
  PyTypeObject* type =
      PyEval_GetGlobals() == program_globals ? numbered_object : &PyBaseObject_Type;
  return type->tp_alloc(type, 0);
}

// A library's own functions and classes are keys in its tables already, and keep their hashes.
void number_definitions(py::dict globals) {
  program_name = py::object(globals["__name__"]).release().ptr();
  program_globals = globals.release().ptr();
  PyFunction_Type.tp_hash = [](PyObject* function) {
    return is_programs_function(function) ? hash_by_number(function)
                                          : PyBaseObject_Type.tp_hash(function);
  };
  static const hashfunc usual = PyMethod_Type.tp_hash;
  PyMethod_Type.tp_hash = [](PyObject* method) {
    return is_programs_function(PyMethod_GET_FUNCTION(method))
               ? hash_by_number(PyMethod_GET_SELF(method)) ^
                     hash_by_number(PyMethod_GET_FUNCTION(method)) << 8
               : usual(method);
  };
  PyGen_Type.tp_hash = hash_by_number;
  PyType_Type.tp_hash = hash_class;
  const py::handle type = reinterpret_cast<PyObject*>(&PyType_Type);
  py::object bare =
      number_instances(type("object", py::tuple(), py::dict(py::arg("__slots__") = py::tuple())));
  numbered_object = reinterpret_cast<PyTypeObject*>(bare.release().ptr());
  PyBaseObject_Type.tp_vectorcall = make_object;
  for (const py::handle meta : type.attr("__subclasses__")(type))
    if (auto& hash = reinterpret_cast<PyTypeObject*>(meta.ptr())->tp_hash;
        hash == PyBaseObject_Type.tp_hash)
      hash = hash_class;
}

#if PY_VERSION_HEX >= 0x030c0000

bool any_changed = false;

void watch(const py::list& dicts) {
  const int watcher = PyDict_AddWatcher([](PyDict_WatchEvent, PyObject*, PyObject*, PyObject*) {
    any_changed = true;
    return 0;
  });
  for (const py::handle dict : dicts)
    if (PyDict_Watch(watcher, dict.ptr())) throw py::error_already_set();
}

bool watched_changed() { return any_changed; }

#else

// Python 3.11 has no watchers, but a dict's version rises with each change to it.
std::vector<const PyDictObject*> watched;
std::uint64_t first_versions = 0;

std::uint64_t sum_of_versions() {
  std::uint64_t sum = 0;
  for (const PyDictObject* dict : watched) sum += dict->ma_version_tag;
  return sum;
}

void watch(const py::list& dicts) {
  for (const py::handle dict : dicts)
    watched.push_back(reinterpret_cast<PyDictObject*>(dict.cast<py::dict>().release().ptr()));
  std::sort(watched.begin(), watched.end());
  first_versions = sum_of_versions();
}

bool watched_changed() { return sum_of_versions() != first_versions; }

#endif

}  // namespace

void bind_sandbox_state(py::module_& module) {
  module.def("zero_new_arrays", &zero_new_arrays,
             "From now on, in this context, NumPy starts every array at zero.");
  module.def(
      "number_of", [](py::handle object) { return numbering.number_of(object.ptr()); },
      "Like `id`, but counts from 1 in the order of asking.");
  module.def("restart_numbers", [] { numbering.restart(); });
  module.def("number_instances", &number_instances,
             "Has the class hash and print its instances by number, where it would by address.");
  module.def("number_definitions", &number_definitions,
             "Has the functions, methods and classes of this module hash by number.");
  module.def("watch", &watch, "Starts to watch these dicts. Call it once.");
  module.def("watched_changed", &watched_changed, "Whether a watched dict has changed.");
}

}  // namespace arcfast
