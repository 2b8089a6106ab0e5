"""The simulated datasets, each from its own seed. README.md states their true parameters."""

import numpy as np
import pandas as pd

# (clicks, views) for each product and device
BANNERS = {
    ("clothes", "mobile"): (568, 3699),
    ("clothes", "desktop"): (86, 1329),
    ("sneakers", "mobile"): (501, 3636),
    ("sneakers", "desktop"): (79, 1336),
}


def ads() -> pd.DataFrame:
    rng = np.random.default_rng(1)
    views = pd.concat(
        pd.DataFrame({"product": product, "device": device, "clicked": (np.arange(shown) < clicks).astype(int)})
        for (product, device), (clicks, shown) in BANNERS.items()
    )
    days = pd.date_range("2019-01-01", periods=151)
    traffic = rng.gamma(5, size=len(days))  # busy days and quiet days
    for product in ("clothes", "sneakers"):
        rows = views["product"] == product
        share = traffic * rng.gamma(8, size=len(days))  # the mix of banners changes too
        views.loc[rows, "date"] = rng.choice(days, size=rows.sum(), p=share / share.sum())
    shuffled = views.iloc[rng.permutation(len(views))]
    return shuffled.sort_values("date", kind="stable")[["date", "product", "device", "clicked"]]


def ads_daily() -> pd.DataFrame:
    views = ads().reset_index(drop=True)
    shown = pd.crosstab(views["date"], views["product"]).add_suffix("_banners_shown")
    return shown.assign(num_clicks=views.groupby("date").clicked.sum()).reset_index()


def sales() -> pd.DataFrame:
    rng = np.random.default_rng(2)
    spend = rng.uniform(0, 4, 100).round(2)
    return pd.DataFrame({"spend": spend, "sales": rng.normal(4 + 1.9 * spend, 1).round(2)})


def cafes() -> pd.DataFrame:
    rng = np.random.default_rng(3)
    n = 400
    centre_km = rng.gamma(2.5, 1.4, n).round(2)
    metro_m = rng.lognormal(5.6 + 0.12 * centre_km, 0.6).round().astype(int)
    offices = rng.poisson(rng.gamma(3, 9 * np.exp(-0.2 * centre_km)))
    residents = (rng.lognormal(8.3, 0.5, n)).round(-1).astype(int)
    rivals = rng.poisson(1 + 0.15 * offices)
    street = rng.choice(["main", "side", "square"], n, p=[0.35, 0.5, 0.15])
    log_visitors = (
        5.3
        - 0.07 * centre_km
        - 0.30 * np.log(metro_m / 400)
        + 0.25 * np.log((1 + offices) / 12)
        + 0.25 * np.log(residents / 4000)
        - 0.04 * rivals
        + 0.30 * (street == "main")
        + 0.45 * (street == "square")
    )
    features = {"centre_km": centre_km, "metro_m": metro_m, "offices": offices, "residents": residents}
    visitors = rng.lognormal(log_visitors, 0.35).round().astype(int)
    return pd.DataFrame({**features, "rivals": rivals, "street": street, "visitors": visitors})


SIMULATED = [ads, ads_daily, sales, cafes]
