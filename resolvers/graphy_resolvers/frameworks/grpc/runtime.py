"""What the libraries around generated code do with its values. Members have folded names."""

from __future__ import annotations

from graphy_resolvers.plugins.names import Names


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Members that give the message which a list, a stream, a future or a call holds.
UNWRAPPING = _words(
    """get getref getmut intoinner unwrap unwrapordefault expect recv closeandrecv receive message
    msg next current request response responseasync result read first firstordefault last single
    find findfirst findlast at pop add orelse orelsethrow"""
)
# Members that give the same message, or a list of the same.
KEEPING = _words(
    """newbuilder builder tobuilder build buildpartial getdefaultinstance parsefrom mergefrom parser
    fromstring create frompartial fromjson frombinary decode deserializebinary toobject asobject
    clone default new types stream iter itermut intoiter iterator values filter where orderby sort
    sorted slice tolist toarray asref asmut take responsestream readallasync configureawait"""
)
# Members whose callback is passed an item.
PASSING_ITEMS = _words(
    """foreach map flatmap filter find findindex some every anymatch allmatch maptoint maptolong
    select selectmany where any all first firstordefault sum orderby then subscribe"""
)
# Other members of all messages and clients.
OF_MESSAGES = _words(
    """serializetostring parsefromstring copyfrom hasfield clearfield whichoneof listfields clear
    bytesize isinitialized descriptor getdescriptor protoreflect protomessage reset string tostring
    equals hashcode gethashcode tobytearray tobytestring writeto getserializedsize calculatesize
    serializebinary tobinary tojson encode encodetovec length len count size then catch finally on
    send sendmsg closesend sendandclose context header trailer close getchannel waitforready into
    name value number getnumber fornumber valueof"""
)
OF_CLIENTS = _words("new connect clone unwrap expect lock maperr get value asmut asref")
OF_RPCS = _words("future with_call bind")

LOADERS = Names.exported("@grpc/grpc-js", "loadPackageDefinition") | Names.exported(
    "grpc", "loadPackageDefinition", "load"
)
CLIENT_MAKERS = (
    Names.exported("@connectrpc/connect", "create*Client")
    | Names.exported("@bufbuild/connect", "create*Client")
    | Names.exported("@bufbuild/connect-web", "create*Client")
    | Names.exported("nice-grpc", "createClient")
    | Names.exported("nice-grpc-web", "createClient")
)
SERVICE_GETTERS = Names.exported("@nestjs/microservices", "ClientGrpc*.getService")
# They give their first argument, or its like.
PASSING_ON = (
    Names("util.promisify", "node.util.promisify", "*connectrpc.com/connect.NewRequest")
    | Names.exported("@bufbuild/protobuf", "create", "fromBinary", "fromJson")
    | Names.exported("rxjs", "firstValueFrom", "lastValueFrom")
)
NEST_HANDLERS = Names.exported(
    "@nestjs/microservices", "GrpcMethod", "GrpcStreamMethod", "GrpcStreamCall"
)
