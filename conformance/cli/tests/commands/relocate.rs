use crate::support::Sandbox;

#[test]
fn a_map_moves_with_its_buildings_or_not_at_all() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("move island.wdl --east -3 --south 6 -o moved.wdl").expect(0);
    let (old, new) = (sandbox.decode("island.wdl"), sandbox.decode("moved.wdl"));
    let moved_by = |path| {
        let [old, new] = [&old, &new].map(|map| map.pointer(path).unwrap().as_f64().unwrap());
        (new - old).round()
    };
    assert_eq!(["/tiles/0/x", "/tiles/0/y"].map(moved_by), [-3.0, 6.0]);
    assert_eq!(
        ["/lod_wmos/0/position/0", "/lod_wmos/0/position/2"].map(moved_by),
        [-1600.0, 3200.0]
    );

    sandbox.run("move island.wdl --east 40 -o no.wdl").fails(1, "x and y run from 0 to 63");
    sandbox.run("move island.wdl -o no.wdl").fails(2, "--east");
    sandbox.run("move valley.wld --east 1 -o no.wdl").fails(1, "only WDL moves; this is WLD");
    assert!(!sandbox.path("no.wdl").exists());
}
