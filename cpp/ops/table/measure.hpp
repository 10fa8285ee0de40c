// A number for each cell. It is held in bytes where they are enough, and otherwise in a WideGrid.
#pragma once

#include "ops/table/value.hpp"

namespace arcfast {

// Both give -1 for a cell that holds nothing.
inline int number_in(Cell cell) { return cell == kNone ? -1 : cell; }
inline int number_in(std::int64_t cell) { return int(cell); }

// Reads an argument in either form.
class Measure {
 public:
  explicit Measure(const Value& value)
      : bytes_(std::get_if<Grid>(&value)), wide_(bytes_ ? nullptr : &std::get<WideGrid>(value)) {}

  // Null if some number needs more than a byte.
  const Grid* bytes() const { return bytes_; }
  auto visit(auto read) const { return bytes_ ? read(*bytes_) : read(*wide_); }
  Point size() const {
    return visit([](const auto& cells) { return Point{cells.height(), cells.width()}; });
  }
  int operator[](Point p) const {
    return visit([p](const auto& cells) { return number_in(cells[p]); });
  }

 private:
  const Grid* bytes_;
  const WideGrid* wide_;
};

// The highest number, or -1 if there is none.
inline int largest(Measure values) {
  return values.visit([](const auto& cells) {
    // Adding one wraps kNone round to the lowest byte.
    decltype(cells[0]) highest = 0;
    for (auto cell : cells) highest = std::max<decltype(highest)>(highest, cell + 1);
    return int(highest - 1);
  });
}

// The measure of the numbers that `write(put)` gives to `put(point, number)`. It writes a second
// time if bytes are not enough.
Value tabulate(Point size, auto write) {
  Grid bytes(size.row, size.col, kNone);
  int highest = -1;
  write([&highest, cells = bytes.begin(), size](Point p, int number) {
    highest = std::max(highest, number);
    cells[p.row * size.col + p.col] = Cell(number);
  });
  if (highest < kNone) return bytes;
  WideGrid wide(size.row, size.col, -1);
  write([&](Point p, int number) { wide[p] = number; });
  return wide;
}

Value tabulate_cells(Point size, auto number_at) {
  return tabulate(size, [&](auto put) {
    for (int row = 0; row < size.row; ++row)
      for (int col = 0; col < size.col; ++col) put(Point{row, col}, number_at(Point{row, col}));
  });
}

}  // namespace arcfast
