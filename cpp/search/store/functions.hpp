// A sub-program as a value of the search, whose calls are counted as work.
#pragma once

#include "programs/interpreter.hpp"
#include "search/fitted.hpp"
#include "search/store/store.hpp"

namespace arcfast::search {

class MeteredFunction final : public InterpretedFunction {
 public:
  MeteredFunction(Program program, Evidence against, Meter& meter);
  std::optional<Grid> operator()(const Grid& grid) const override;

  const Evidence evidence;  // for the ranking, which cannot see its steps

 private:
  Meter& meter_;
  float call_work_ = 0, cell_work_ = 0;
};

// A literal of type Function.
Node function_node(Store& store, Program body, Evidence evidence = {});
// A whole program, run step by step. Null if it fails on a sample.
Node node_of(Store& store, const Program& program);

}  // namespace arcfast::search
