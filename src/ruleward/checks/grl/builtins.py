"""What Grule itself gives to every rule, as of its version 1.20."""

from ruleward.model.grl import Method, Surface

FUNCTIONS = "DEFUNC"  # the hidden fact that takes every unqualified call
TEXT = "any string"  # unlike a Go parameter, it takes a named string type too

# Each maps "parameters -> result" to the names with that signature.
_FUNCTIONS = {
    "->": "Complete",
    "-> time.Time": "Now",
    "-> float64": "NaN",
    "string ->": "Retract Changed Forget Log",
    "any -> bool": "IsNil IsZero",
    "string, any ->": "LogFormat",
    "string, string -> bool": "StringContains",
    "[]string, string -> bool": "ContainsStr",
    "int64, int64, int64, int64, int64, int64 -> time.Time": "MakeTime",
    "time.Time -> int": "GetTimeYear GetTimeMonth GetTimeDay GetTimeHour GetTimeMinute GetTimeSecond",
    "time.Time, time.Time -> bool": "IsTimeBefore IsTimeAfter",
    "time.Time, string -> string": "TimeFormat",
    "...float64 -> float64": "Max Min",
    "float64 -> float64": """Abs Acos Acosh Asin Asinh Atan Atanh Cbrt Ceil Cos Cosh Erf Erfc Erfcinv Erfinv
        Exp Exp2 Expm1 Floor Gamma J0 J1 MathLog Log10 Log1p Log2 Logb Round RoundToEven Sin Sinh Sqrt Tan
        Tanh Trunc""",
    "float64 -> bool": "IsNaN Signbit",
    "float64 -> int": "Ilogb",
    "float64 -> uint64": "Float64bits",
    "float64, float64 -> float64": "Atan2 Copysign Dim Hypot Mod Pow Remainder",
    "float64, int64 -> bool": "IsInf",
    "float64, int64 -> float64": "Ldexp",
    "int64, float64 -> float64": "Jn",
    "int64 -> float64": "Pow10",
    "uint64 -> float64": "Float64frombits",
}
_STRING = {
    "-> int": "Len",
    "-> string": "ToLower ToUpper Trim",
    f"{TEXT} -> int": "Compare Count Index LastIndex",
    f"{TEXT} -> bool": "Contains HasPrefix HasSuffix MatchString",
    f"{TEXT} -> []string": "Split",
    f"{TEXT}, {TEXT} -> string": "Replace",
    f"...{TEXT} -> bool": "In",
    "any -> string": "Repeat",
}
_LIST = {"-> int": "Len", "...any ->": "Append"}
_MAP = {"-> int": "Len"}
_TIME = {
    "-> int": "Day Hour Minute Nanosecond Second Year YearDay",
    "-> int64": "Unix UnixMicro UnixMilli UnixNano",
    "-> bool": "IsDST IsZero",
    "-> string": "GoString String",
    "-> time.Time": "Local UTC",
    "-> time.Month": "Month",
    "-> time.Weekday": "Weekday",
    "-> *time.Location": "Location",
    "-> (int, int, int)": "Clock",
    "-> (int, time.Month, int)": "Date",
    "-> (int, int)": "ISOWeek",
    "-> (string, int)": "Zone",
    "-> (time.Time, time.Time)": "ZoneBounds",
    "-> ([]uint8, error)": "GobEncode MarshalBinary MarshalJSON MarshalText",
    "[]uint8 -> ([]uint8, error)": "AppendBinary AppendText",
    "[]uint8, string -> []uint8": "AppendFormat",
    "string -> string": "Format",
    "int, int, int -> time.Time": "AddDate",
    "time.Duration -> time.Time": "Add Round Truncate",
    "time.Time -> bool": "After Before Equal",
    "time.Time -> int": "Compare",
    "time.Time -> time.Duration": "Sub",
    "*time.Location -> time.Time": "In",
}


def _surface(name: str, signatures: dict[str, str]) -> Surface:
    methods = []
    for signature, names in signatures.items():
        listed, _, returns = signature.partition("->")
        params = tuple(filter(None, listed.strip().split(", ")))
        least, most = (len(params) - 1, None) if "..." in listed else (len(params), len(params))
        methods += [Method(method, least, most, params, returns.strip()) for method in names.split()]
    return Surface(name, tuple(methods), fields=())


BUILT_IN = _surface(FUNCTIONS, _FUNCTIONS)._replace(fields=None)
STRING = _surface("string", _STRING)
LIST = _surface("list", _LIST)
MAP = _surface("map", _MAP)
TYPES = (
    _surface("time.Time", _TIME)._replace(fields=None),
    Surface("time.Duration", underlying="int64"),
    Surface("time.Month", underlying="int"),
    Surface("time.Weekday", underlying="int"),
    # Reflection sees an interface's declared methods only, and the fields of whatever it holds.
    Surface("any"),
    Surface("error", (Method("Error", 0, 0, returns="string"),)),
)
