// Row-major grids, owned or borrowed.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <stdexcept>
#include <utility>

namespace arcfast {

inline constexpr int kMaxSide = 1024;
inline constexpr int kColors = 10;

using Cell = std::uint8_t;
// In a layer or a measure, a cell that holds nothing. Python sees -1.
inline constexpr Cell kNone = 255;

struct Point {
  int row = 0, col = 0;

  friend Point operator+(Point a, Point b) { return {a.row + b.row, a.col + b.col}; }
  friend Point operator-(Point a, Point b) { return {a.row - b.row, a.col - b.col}; }
  friend Point operator*(Point a, int n) { return {a.row * n, a.col * n}; }
  friend auto operator<=>(Point, Point) = default;
};

// Inclusive on all four sides.
struct Box {
  int top = 0, left = 0, bottom = 0, right = 0;

  int height() const { return bottom - top + 1; }
  int width() const { return right - left + 1; }
  int area() const { return height() * width(); }
  bool contains(Point p) const {
    return p.row >= top && p.row <= bottom && p.col >= left && p.col <= right;
  }
  void include(Point p) {
    top = std::min(top, p.row);
    bottom = std::max(bottom, p.row);
    left = std::min(left, p.col);
    right = std::max(right, p.col);
  }
  friend bool operator==(Box, Box) = default;
};

// A rectangle of cells of any type. Its accessors check their bounds only where assertions are on.
template <class T>
class Raster {
 public:
  Raster() = default;
  Raster(std::int64_t height, std::int64_t width, T fill) : Raster(unfilled(height, width)) {
    std::fill(begin(), end(), fill);
  }
  // A copy always owns its cells.
  Raster(const Raster& other) : Raster(unfilled(other.height_, other.width_)) {
    std::copy(other.begin(), other.end(), begin());
  }
  Raster(Raster&& other) noexcept { swap(other); }
  Raster& operator=(Raster other) noexcept {
    swap(other);
    return *this;
  }
  ~Raster() {
    if (owned_) delete[] cells_;
  }

  static Raster unfilled(std::int64_t height, std::int64_t width) {
    if (height < 0 || width < 0) throw std::invalid_argument("a grid side cannot be negative");
    if (height > kMaxSide || width > kMaxSide)
      throw std::invalid_argument("a grid side cannot exceed 1024");
    return Raster(new T[height * width], int(height), int(width), true);
  }
  // Reads the caller's memory, which must outlive the result.
  static Raster borrow(const T* cells, int height, int width) {
    assert(height >= 0 && height <= kMaxSide && width >= 0 && width <= kMaxSide);
    return Raster(const_cast<T*>(cells), height, width, false);
  }
  // Hands the cells to the caller, who must `delete[]` them. Null if they are borrowed.
  T* release() { return std::exchange(owned_, false) ? cells_ : nullptr; }

  int height() const { return height_; }
  int width() const { return width_; }
  int size() const { return height_ * width_; }
  bool empty() const { return size() == 0; }
  bool contains(Point p) const {
    return unsigned(p.row) < unsigned(height_) && unsigned(p.col) < unsigned(width_);
  }
  template <class U>
  bool same_shape(const Raster<U>& other) const {
    return height_ == other.height() && width_ == other.width();
  }

  T* begin() { return cells_; }
  T* end() { return cells_ + size(); }
  // `row(height())` is allowed, and equals `end()`.
  T* row(int r) { return cells_ + checked_row(r) * width_; }
  T& operator[](int index) { return cells_[checked_index(index)]; }
  T& operator[](Point p) { return (*this)(p.row, p.col); }
  T& operator()(int r, int c) {
    assert(contains({r, c}));
    return row(r)[c];
  }
  const T* begin() const { return cells_; }
  const T* end() const { return cells_ + size(); }
  const T* row(int r) const { return cells_ + checked_row(r) * width_; }
  T operator[](int index) const { return cells_[checked_index(index)]; }
  T operator[](Point p) const { return (*this)(p.row, p.col); }
  T operator()(int r, int c) const {
    assert(contains({r, c}));
    return row(r)[c];
  }

  friend bool operator==(const Raster& a, const Raster& b) {
    return a.same_shape(b) && std::equal(a.begin(), a.end(), b.begin());
  }

 private:
  Raster(T* cells, int height, int width, bool owned)
      : cells_(cells), height_(height), width_(width), owned_(owned) {}
  void swap(Raster& other) noexcept {
    std::swap(cells_, other.cells_);
    std::swap(owned_, other.owned_);
    std::swap(height_, other.height_);
    std::swap(width_, other.width_);
  }
  int checked_row(int r) const {
    assert(r >= 0 && r <= height_);
    return r;
  }
  int checked_index(int index) const {
    assert(index >= 0 && index < size());
    return index;
  }

  T* cells_ = nullptr;
  int height_ = 0, width_ = 0;
  bool owned_ = false;
};

using Grid = Raster<Cell>;
using WideGrid = Raster<std::int64_t>;  // for values that a byte cannot hold

}  // namespace arcfast
