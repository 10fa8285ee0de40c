"""What programs may import, and the names that keep a program in a shared worker.

A name belongs in a shared list only if nothing that it leads to can change state that outlives the
program: no module's dict or list, no setting, no random generator, no reflection. A name that is
missing costs a program a fork and nothing else.
"""

from arcfast import dsl


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DSL_NAMES: list[str] = vars(dsl)["__all__"]

_STATELESS_MODULES = _words("""
    __future__ bisect collections collections.abc copy functools heapq itertools math operator
    statistics string typing numpy numpy.typing scipy.ndimage arcfast.dsl
""")
IMPORTABLE = tuple(
    sorted(
        _STATELESS_MODULES
        | _words("array cmath dataclasses decimal enum fractions json queue random re textwrap")
    )
)
SHARED_MODULES = _STATELESS_MODULES | {"arcfast", "scipy"}

# Exception classes are shared too.
SHARED_BUILTINS = _words("""
    __doc__ __name__ abs all any bin bool bytearray bytes callable chr complex dict divmod enumerate
    filter float format frozenset hasattr hash hex id int isinstance issubclass iter len list map
    max min next object oct ord pow print range repr reversed round set slice sorted str sum tuple
    zip Ellipsis NotImplemented
""")

_CONTAINERS = """
    add append appendleft args bit_count bit_length clear copy count difference difference_update
    discard elements endswith extend extendleft find format fromkeys get index insert intersection
    intersection_update is_integer isdigit isdisjoint issubset issuperset items join keys lower
    most_common move_to_end pop popitem popleft remove replace reverse rotate setdefault sort split
    splitlines start startswith step stop strip subtract symmetric_difference total union update
    upper values zfill
"""
_STANDARD_LIBRARY = """
    annotations abc Any Callable Counter DefaultDict Deque Dict FrozenSet Generator Iterable
    Iterator List Literal Mapping Optional OrderedDict Sequence Set Tuple Union defaultdict deque
    namedtuple deepcopy cache cmp_to_key lru_cache partial reduce bisect bisect_left bisect_right
    insort heapify heappop heappush heappushpop heapreplace nlargest nsmallest accumulate chain
    combinations combinations_with_replacement compress cycle dropwhile from_iterable groupby islice
    pairwise permutations product repeat starmap takewhile zip_longest atan2 ceil comb dist e fabs
    factorial floor gcd hypot inf isqrt lcm log log2 nan pi pow sqrt trunc and_ eq itemgetter mul ne
    neg or_ sub xor fmean median_high median_low mode multimode ascii_lowercase ascii_uppercase
    digits
"""
_NUMPY = """
    T abs absolute all allclose amax amin any apply_along_axis arange arctan2 argmax argmin
    argpartition argsort argwhere around array array_equal array_equiv array_split asarray
    ascontiguousarray astype at atleast_1d atleast_2d average bincount bitwise_and bitwise_not
    bitwise_or bitwise_xor block bool bool_ broadcast_arrays broadcast_to c_ choose clip
    column_stack concatenate convolve copyto corrcoef correlate cos count_nonzero cross cumprod
    cumsum delete diag diag_indices diagflat diagonal diff digitize divide divmod dot dstack dtype
    einsum equal exp expand_dims extract eye fill fill_diagonal flat flatnonzero flatten flip fliplr
    flipud float32 float64 floating floor_divide fromfunction fromiter full full_like greater
    greater_equal histogram hsplit hstack identity iinfo in1d indices int16 int32 int64 int8 int_
    integer intersect1d intp invert isclose isfinite isin isinf isnan isscalar item ix_ kron less
    less_equal lexsort lib linalg linspace logical_and logical_not logical_or logical_xor matmul max
    maximum mean median meshgrid mgrid min minimum mod moveaxis multiply ndarray NDArray ndenumerate
    ndim ndindex negative newaxis nonzero norm not_equal ogrid ones ones_like outer pad partition
    percentile place power prod ptp put put_along_axis putmask r_ ravel ravel_multi_index reduceat
    remainder reshape rint roll rot90 round s_ searchsorted select setdiff1d setxor1d shape sign sin
    size sliding_window_view square squeeze stack std stride_tricks sum swapaxes take
    take_along_axis tensordot tile tobytes tolist trace transpose tri tril tril_indices trim_zeros
    triu triu_indices typing uint16 uint32 uint64 uint8 union1d unique unravel_index var vectorize
    vsplit vstack where zeros zeros_like
"""
_NDIMAGE = """
    ndimage binary_closing binary_dilation binary_erosion binary_fill_holes binary_hit_or_miss
    binary_opening binary_propagation center_of_mass distance_transform_cdt distance_transform_edt
    find_objects generate_binary_structure generic_filter grey_dilation grey_erosion label
    maximum_filter median_filter minimum_filter shift sum_labels uniform_filter zoom
"""
# Usual fields of a program's own named tuples.
_FIELDS = """
    area bbox bottom c cells col color colour height left mask pixels r right row top width x y
"""

SHARED_ATTRIBUTES = _words(_CONTAINERS + _STANDARD_LIBRARY + _NUMPY + _NDIMAGE + _FIELDS).union(
    DSL_NAMES, ["dsl"]
)
