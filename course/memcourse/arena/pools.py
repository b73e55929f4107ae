"""The values that conversations are drawn from. No value is a word of another, in any pool."""


def _pool(text: str) -> tuple[str, ...]:
    return tuple(value.strip() for value in text.split(","))


POOLS = {
    "person": _pool(
        """Amara, Anders, Beatriz, Bilal, Camille, Chidi, Dagny, Dmitri, Elif, Emeka, Farah, Fergus, Greta, Gustavo,
        Hana, Hamza, Imani, Ivo, Jonas, Jiro, Kavya, Kofi, Leila, Lorenzo, Mateo, Mirela, Nadia, Nikhil, Odile, Omar,
        Paloma, Pavel, Quentin, Rafael, Renata, Sanjay, Sigrid, Tariq, Thandi, Ulrich, Uma, Vikram, Vesna, Wanjiru,
        Wendell, Ximena, Yara, Yusuf, Zainab, Zoltan, Aroha, Bronwen, Cormac, Daria, Esteban, Freya, Goran, Helga,
        Idris, Jamila, Keiko, Lucian, Marisol, Naveen, Oksana, Priya, Rohan, Soraya, Tobias, Valeria"""
    ),
    "pet": _pool(
        """Biscuit, Bramble, Button, Clover, Comet, Crumpet, Domino, Doodle, Fidget, Fudge, Gizmo, Hobbes, Juniper,
        Kipper, Marble, Mochi, Muffin, Nacho, Nimbus, Nugget, Otto, Pebble, Pickle, Pixel, Pretzel, Quill, Rascal,
        Rusty, Scout, Smudge, Sprout, Toffee, Truffle, Tumble, Waffle, Widget, Wombat, Yoyo, Zigzag, Ziggy"""
    ),
    "city": _pool(
        """Accra, Aarhus, Antwerp, Auckland, Bergen, Bilbao, Bologna, Brisbane, Bristol, Busan, Calgary, Cardiff,
        Chennai, Cork, Cusco, Dakar, Denver, Dresden, Durban, Gdansk, Geneva, Ghent, Glasgow, Graz, Halifax, Hanoi,
        Helsinki, Izmir, Jaipur, Kampala, Kigali, Krakow, Kyoto, Lagos, Leeds, Leipzig, Lima, Lisbon, Ljubljana, Lyon,
        Malaga, Manila, Mombasa, Montreal, Nairobi, Nantes, Naples, Osaka, Oslo, Ottawa, Perth, Porto, Pune, Quito,
        Rabat, Riga, Rotterdam, Salzburg, Sapporo, Seville, Tallinn, Tampere, Tbilisi, Toulouse, Tunis, Turin,
        Utrecht, Valencia, Vilnius, Zagreb"""
    ),
    "company": tuple(
        first + second
        for first in _pool("Alder, Birch, Cedar, Ember, Fern, Flint, Heron, Lark, Maple, Otter, Quartz, Slate")
        for second in _pool("works, soft, line, field, gate, craft, forge, point")
    ),
    "job": _pool(
        """baker, barber, beekeeper, carpenter, cartographer, chemist, courier, curator, dietitian, farmer, firefighter,
        florist, gardener, geologist, jeweller, journalist, lawyer, librarian, locksmith, mechanic, midwife, nurse,
        paramedic, pharmacist, photographer, pilot, plumber, potter, surveyor, tailor, translator, welder"""
    ),
    "colour": _pool(
        """amber, azure, beige, burgundy, cobalt, coral, crimson, emerald, fuchsia, indigo, ivory, jade, khaki,
        lavender, lilac, magenta, maroon, mauve, navy, ochre, purple, scarlet, sepia, teal, turquoise, vermilion"""
    ),
    "dish": _pool(
        """bibimbap, biryani, borscht, ceviche, chowder, couscous, dosa, falafel, fondue, gazpacho, gnocchi, goulash,
        gumbo, jambalaya, laksa, lasagne, moussaka, paella, pierogi, polenta, ramen, ratatouille, risotto, shakshuka,
        sushi, tagine, tempura, tiramisu"""
    ),
    "drink": _pool(
        """ayran, cappuccino, chai, cider, cocoa, cortado, espresso, horchata, kefir, kombucha, lassi, latte, lemonade,
        macchiato, matcha, mocha, oolong, rooibos, sencha, tonic"""
    ),
    "allergen": _pool(
        """almonds, aspirin, cashews, celery, codeine, gluten, hazelnuts, ibuprofen, kiwi, latex, lupin, mustard,
        nickel, peanuts, pecans, penicillin, pistachios, pollen, sesame, shellfish, soy, walnuts"""
    ),
    "collection": _pool(
        """atlases, badges, bookmarks, cameras, clocks, coins, comics, compasses, corkscrews, fossils, globes, keyrings,
        lanterns, magnets, medals, minerals, postcards, posters, puppets, radios, stamps, teapots, thimbles"""
    ),
    "number": tuple(str(number) for number in range(3000, 10_000)),
}

FILLER = (
    ("Can you suggest a quick dinner for tonight?", "A tray of roast vegetables takes half an hour and one pan."),
    ("How long should an egg boil?", "About seven minutes for a soft yolk, and ten for a firm one."),
    ("The train was late again this morning.", "That is a tiring way to start the day."),
    ("Could you make this email sound more polite?", "Open with thanks, and turn the demand into a question."),
    ("It has been raining all afternoon.", "Good weather for staying in with a book."),
    ("Why does bread go stale?", "Its starch slowly crystallises again, and faster in the fridge."),
    ("Give me a tip for sleeping better.", "Get up at the same hour every day, weekends included."),
    ("The printer has jammed for the third time.", "Damp paper is a common cause, so try a fresh pack."),
    ("How often does a cactus need water?", "Only when the soil is dry right through."),
    ("That meeting could have been an email.", "An agenda sent ahead sometimes shows that in time."),
    ("Explain compound interest in one line.", "Interest is added to the balance, and then earns interest too."),
    ("Is it worth repairing an old laptop?", "Usually, if the repair costs less than a third of a new one."),
    ("Thanks, that was useful.", "Glad to hear it. Ask again any time."),
    ("The queue at the post office was endless.", "Mid-morning tends to be quieter."),
    ("Suggest a stretch for a stiff neck.", "Tilt one ear towards the shoulder and hold for twenty seconds."),
    ("How do you get candle wax out of a tablecloth?", "Freeze it, scrape it, then iron over kitchen paper."),
    ("There are roadworks outside again.", "Earplugs or steady background noise may help."),
    ("Help me plan the week.", "Start with the fixed appointments, then add one main task a day."),
    ("Why is the sky red at sunset?", "The light crosses more air, which scatters the shorter waves away."),
    ("The kettle makes an odd noise.", "That is often limescale. A soak in vinegar clears it."),
    ("Tell me something surprising.", "An octopus has three hearts."),
    ("Any advice for a long flight?", "Drink water, walk the aisle, and set the watch on boarding."),
    ("This spreadsheet keeps crashing.", "Formulas over whole columns are a likely cause."),
    ("How many grams are in an ounce?", "A little over twenty-eight."),
    # These share words with the questions, and answer none of them.
    ("Is {city} a good place to live?", "Rents and commutes vary a lot, so a trial month is wise."),
    ("Is {city} worth a visit in spring?", "Spring is a fine season for it, and less crowded than summer."),
    ("Would {company} be a good place to work?", "Ask about hours and turnover at the interview."),
    ("Why do people collect {collection}?", "Mostly for the pleasure of the hunt, and of a complete set."),
    ("Would {pet} be a good name for a boat?", "It is short and easy to call over the radio."),
    ("Does {colour} suit a small kitchen?", "On one wall it can. Try a sample in daylight first."),
    ("How long does {dish} keep in the fridge?", "Two or three days, if it is cooled quickly and covered."),
)
ACKNOWLEDGEMENTS = (
    "Noted, thanks for telling me.",
    "Good to know.",
    "Thanks, that helps.",
    "Understood. Anything else for today?",
    "Got it.",
    "That is worth remembering.",
)
