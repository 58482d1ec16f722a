"""Teaches Numba to read and write `layout` structures through bare pointers.

Its own records and arrays are reference-counted and give unsigned values, which is both slower
and a trap: a sum of a signed and an unsigned 64-bit value is a float.
"""

import ctypes
import operator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.typing import builtins, templates

from terzetto.console.compiler.layout import limit_of, narrow, wide

_INDEX = ir.IntType(64)


class Reference(types.Type):  # type: ignore[misc]
    """A pointer to a structure or array. Accesses to different `region`s never overlap."""

    def __init__(self, layout: Any, region: str) -> None:
        super().__init__(f"{layout.__name__} in {region}")
        self.layout, self.region = layout, region

    def member(self, name: str | None) -> tuple[Any, str]:
        """The C type and region of a field, or with None of an item."""
        if name is None:
            return self.layout._type_, self.region
        owner = self.layout.__name__
        region = owner if issubclass(self.layout, ctypes.Union) else f"{owner}.{name}"
        return dict(self.layout._fields_)[name], region


def numba_type(c_type: Any, region: str = "") -> Any:
    if issubclass(c_type, ctypes.Array):
        return Reference(c_type, region)
    if issubclass(c_type, ctypes.Structure | ctypes.Union):
        return Reference(c_type, "itself")
    return types.boolean if c_type is ctypes.c_bool else types.int64


def _address(builder: Any, owner: Reference, base: Any, key: Any) -> Any:
    if isinstance(key, str):
        return builder.gep(base, [_INDEX(getattr(owner.layout, key).offset)], inbounds=True)
    last = _INDEX(owner.layout._length_ - 1)
    index = builder.select(builder.icmp_unsigned("<=", key, last), key, last)
    size = _INDEX(ctypes.sizeof(owner.layout._type_))
    return builder.gep(base, [builder.mul(index, size, flags=["nsw", "nuw"])], inbounds=True)


def _tag(builder: Any, access: Any, region: str) -> None:
    """Tell LLVM which region is touched, so that it may keep other fields in registers."""
    metadata = builder.module.add_metadata
    kind = metadata([region, metadata(["machine"]), _INDEX(0)])
    access.set_metadata("tbaa", metadata([kind, kind, _INDEX(0)]))


def _cell(builder: Any, address: Any, c_type: Any) -> tuple[Any, Any]:
    integer = ir.IntType(8 * ctypes.sizeof(c_type))
    return builder.bitcast(address, integer.as_pointer()), integer


def _load(context: Any, builder: Any, owner: Reference, base: Any, key: Any) -> Any:
    c_type, region = owner.member(key if isinstance(key, str) else None)
    address, result = _address(builder, owner, base, key), numba_type(c_type)
    if isinstance(result, Reference):
        return address
    # If it knew a byte to be aligned, LLVM might load a word, and wait for the byte's last store.
    value = builder.load(_cell(builder, address, c_type)[0], align=1)
    _tag(builder, value, region)
    if isinstance(key, str) and (limit := limit_of(owner.layout, key)):
        value.set_metadata("range", builder.module.add_metadata([value.type(0), value.type(limit)]))
    widen = builder.sext if c_type(-1).value < 0 else builder.zext
    return context.cast(builder, widen(value, _INDEX), types.int64, result)


def _store(context: Any, builder: Any, signature: Any, arguments: Any, key: Any) -> None:
    owner = signature.args[0]
    c_type, region = owner.member(key if isinstance(key, str) else None)
    cell, integer = _cell(builder, _address(builder, owner, arguments[0], key), c_type)
    value = context.cast(builder, arguments[-1], signature.args[-1], types.int64)
    if isinstance(key, str) and (limit := limit_of(owner.layout, key)):
        value = builder.and_(value, _INDEX(limit - 1))
    _tag(builder, builder.store(builder.trunc(value, integer), cell), region)


class _Fields(templates.AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, owner: Reference, name: str) -> Any:
        known = name in dict(getattr(owner.layout, "_fields_", ()))
        return numba_type(*owner.member(name)) if known else None


def _type_item_read(owner: Any, index: Any) -> Any:
    if isinstance(owner, Reference):
        return numba_type(*owner.member(None))(owner, types.int64)
    return None


def _type_item_write(owner: Any, index: Any, value: Any) -> Any:
    return types.none(owner, types.int64, types.int64) if isinstance(owner, Reference) else None


@extending.intrinsic  # type: ignore[untyped-decorator]
def _bit_length(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(_INDEX(64), builder.ctlz(arguments[0], ir.IntType(1)(0)))

    return types.int64(types.int64), generate


@extending.intrinsic  # type: ignore[untyped-decorator]
def _bit_count(_: Any, value: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, sig, args: builder.ctpop(args[0])


@extending.intrinsic  # type: ignore[untyped-decorator]
def _narrow(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], value, types.int32)

    return types.int32(value), generate


def _keep_narrow_ints_narrow() -> None:
    """Numba would widen the result of every operation to 64 bits."""
    short, long = types.int32, types.int64
    extending.overload(narrow)(lambda value: lambda value: _narrow(value))
    extending.overload(wide)(lambda value: lambda value: types.int64(value))
    shifts = builtins.BitwiseShiftOperation
    shifts.cases = [case for case in shifts.cases if case.args[0] != short]
    shifts.cases += [short(short, short), short(short, long)]
    for operations in (builtins.BinOp, builtins.BitwiseLogicOperation):
        operations.cases += [short(short, short), short(short, long), short(long, short)]
    widen = types.Integer.unify
    types.Integer.unify = lambda a, context, b: short if short in (a, b) else widen(a, context, b)


def install() -> None:
    _keep_narrow_ints_narrow()
    # These two methods of int, for values that are not negative.
    extending.overload_method(types.Integer, "bit_length")(lambda n: lambda n: _bit_length(n))
    extending.overload_method(types.Integer, "bit_count")(lambda n: lambda n: _bit_count(n))
    extending.register_model(Reference)(extending.models.OpaqueModel)
    templates.infer_getattr(_Fields)
    extending.lower_getattr_generic(Reference)(_load)
    extending.lower_setattr_generic(Reference)(_store)
    extending.type_callable(operator.getitem)(lambda _: _type_item_read)
    extending.type_callable(operator.setitem)(lambda _: _type_item_write)
    extending.lower_builtin(operator.getitem, Reference, types.int64)(
        lambda context, builder, sig, args: _load(context, builder, sig.args[0], *args)
    )
    extending.lower_builtin(operator.setitem, Reference, types.int64, types.int64)(
        lambda context, builder, sig, args: _store(context, builder, sig, args, args[1])
    )
