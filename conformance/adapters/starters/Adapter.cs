// A starter for a reader in C#. Put your library in the place of `Read`, and run, with .NET 10:
//   dotnet build Adapter.cs -o out && worldcodec conform -- dotnet out/Adapter.dll
// To refer to your project, add a line such as  #:project ../MyLib/MyLib.csproj
#:property PublishAot=false
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;
using System.Text.Json.Serialization.Metadata;

JsonSerializerOptions options = new() {
    NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals,
    ReferenceHandler = ReferenceHandler.IgnoreCycles, MaxDepth = 512,
    TypeInfoResolver = new DefaultJsonTypeInfoResolver { Modifiers = { AllFields } },
};
TextWriter replies = Console.Out;
Console.SetOut(Console.Error); // Standard output is for replies alone.
while (Console.ReadLine() is string line) replies.WriteLine(Answer(JsonNode.Parse(line)!));

string Answer(JsonNode request) {
    if ((string?)request["op"] == "hello") return """{"name":"mylib","formats":["wdl"],"ops":["dump"]}""";
    try {
        byte[] file = Convert.FromBase64String((string)request["data"]!);
        return "{\"json\":" + JsonSerializer.Serialize(Read(file), options) + "}";
    } catch (Exception error) {
        // These two stand for however your library refuses a file. Anything else is a crash.
        bool isRefusal = error is InvalidDataException or EndOfStreamException;
        return new JsonObject { [isRefusal ? "rejected" : "error"] = isRefusal ? error.Message : error.ToString() }.ToJsonString();
    }
}

// Stands for your library: the heights of a WDL's tiles.
static object Read(byte[] file) {
    BinaryReader reader = new(new MemoryStream(file));
    reader.BaseStream.Position = file.AsSpan().IndexOf("FOAM"u8) is int at and >= 0 ? at + 8 : file.Length;
    uint[] offsets = [.. Enumerable.Range(0, 4096).Select(_ => reader.ReadUInt32())];
    return offsets.Select(offset => {
        reader.BaseStream.Position = Math.Min(offset + 8L, file.Length);
        return offset == 0 ? null : Enumerable.Range(0, 545).Select(_ => reader.ReadInt16()).ToArray();
    }).ToArray();
}

// The serializer's default leaves out fields, private members and all that a subclass adds.
static void AllFields(JsonTypeInfo info) {
    if (info.Kind != JsonTypeInfoKind.Object) return;
    info.Properties.Clear();
    foreach (Type it in info.Type.Assembly.GetTypes().Where(it => it != info.Type && it.IsAssignableTo(info.Type) && !it.IsAbstract && !it.IsGenericType))
        if (info.Type.Assembly != typeof(object).Assembly) (info.PolymorphismOptions ??= new()).DerivedTypes.Add(new(it, it.FullName!));
    const BindingFlags own = BindingFlags.DeclaredOnly | BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
    // If the serializer throws on some other type that holds nothing of the file, add it here.
    Type[] notData = [typeof(Stream), typeof(BinaryReader), typeof(TextWriter), typeof(System.Text.Encoding), typeof(Delegate), typeof(Type)];
    for (Type? type = info.Type; type != null; type = type.BaseType)
        foreach (FieldInfo field in type.GetFields(own)) {
            if (field.FieldType.GenericTypeArguments.Append(field.FieldType).Any(it => notData.Any(it.IsAssignableTo))) continue;
            string name = field.Name.Split('>')[0].TrimStart('<'); // That of its property, if it has one.
            JsonPropertyInfo property = info.CreateJsonPropertyInfo(field.FieldType, info.Properties.Any(it => it.Name == name) ? $"{type.Name}.{name}" : name);
            property.Get = field.GetValue;
            info.Properties.Add(property);
        }
}
